// Writing to the node holds its lock to the end of the transaction, so steps commit in turn.
MATCH (g:Rhg:Graph {name: $graph})
SET g.locked = true
REMOVE g.locked
RETURN properties(g) AS settings
