// The importer made these nodes bare, with the ids from $first on.
UNWIND range(0, size($nodes) - 1) AS i
WITH $first + i AS id, $nodes[i] AS properties
MATCH (n) WHERE id(n) = id AND n.graph = $graph
SET n += properties
FOREACH (_ IN CASE WHEN n.text IS NULL THEN [] ELSE [1] END | SET n:Document)
RETURN count(*) AS described
