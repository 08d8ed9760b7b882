UNWIND $nodes AS node
CREATE (n:Rhg)
SET n = node.properties, n.graph = $graph
SET n:$(node.labels)
RETURN id(n) AS id
