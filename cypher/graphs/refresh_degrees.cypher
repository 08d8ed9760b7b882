MATCH (n:Rhg {graph: $graph})
WITH n, COUNT { (n)-[:BPMI]-() } + COUNT { (n)-[:IS_A]-() } + COUNT { (n)-[:NEAR]-() } AS degree
WHERE n.degree IS NULL OR n.degree <> degree
SET n.degree = degree
