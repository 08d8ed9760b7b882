UNWIND $nodes AS properties
CREATE (n:Rhg:Tokens)
SET n = properties, n.graph = $graph
RETURN id(n) AS id
