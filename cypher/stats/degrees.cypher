// $label is 'Word' or 'Point'.
MATCH (n:Rhg {graph: $graph}) WHERE $label IN labels(n)
WITH n ORDER BY n.index, n.word
RETURN collect(id(n)) AS ids,
       collect(COUNT { (n)-[:Tokens]-() } + COUNT { (n)-[:NEAR]-() }) AS degrees
