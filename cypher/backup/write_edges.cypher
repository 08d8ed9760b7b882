UNWIND range(0, size($source) - 1) AS e
MATCH (a) WHERE id(a) = $source[e]
MATCH (b) WHERE id(b) = $target[e]
WITH e, a, b WHERE a.graph = $graph AND b.graph = $graph
CREATE (a)-[edge:$($type)]->(b)
SET edge = $properties[e]
RETURN count(*) AS created
