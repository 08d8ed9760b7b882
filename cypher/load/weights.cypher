UNWIND range(0, size($source) - 1) AS e
MATCH (a:Rhg {graph: $graph, word: $source[e]})
MATCH (b:Rhg {graph: $graph, word: $target[e]})
MATCH (a)-[edge:Tokens]-(b) WHERE NOT $is_directed OR startNode(edge) = a
SET edge.pmi = $pmi[e]
RETURN count(DISTINCT e) AS written
