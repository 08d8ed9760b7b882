MATCH (n:Rhg {graph: $graph})
WITH n, COUNT { (n)-[:Tokens]-() } + COUNT { (n)-[:NEAR]-() } AS degree
WHERE n.degree IS NULL OR n.degree <> degree
SET n.degree = degree
