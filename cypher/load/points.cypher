UNWIND $nodes AS properties
CREATE (n:Rhg:Point)
SET n = properties, n.graph = $graph
RETURN id(n) AS id
