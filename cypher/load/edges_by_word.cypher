UNWIND range(0, size($source) - 1) AS e
MATCH (a:Rhg {graph: $graph, word: $source[e]})
MATCH (b:Rhg {graph: $graph, word: $target[e]})
CREATE (a)-[:Tokens {pmi: $pmi[e], similarity: $similarity[e]}]->(b)
RETURN count(*) AS created
