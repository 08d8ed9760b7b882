UNWIND $nodes AS properties
CREATE (n:Rhg:Word)
SET n = properties, n.graph = $graph
RETURN id(n) AS id
