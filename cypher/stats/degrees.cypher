// $label is 'Word' or 'Point'.
MATCH (n:Rhg {graph: $graph}) WHERE $label IN labels(n)
RETURN id(n) AS id,
       COUNT { (n)-[:Tokens]-() } + COUNT { (n)-[:NEAR]-() } AS degree
ORDER BY n.index, n.word
