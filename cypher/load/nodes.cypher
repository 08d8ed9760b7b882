UNWIND $nodes AS properties
CREATE (n:Rhg:Tokens)
SET n = properties, n.graph = $graph
FOREACH (_ IN CASE WHEN n.text IS NULL THEN [] ELSE [1] END | SET n:Document)
RETURN collect(id(n)) AS ids
