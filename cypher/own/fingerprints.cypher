UNWIND range(0, size($words) - 1) AS i
MATCH (w:Rhg {graph: $graph, word: $words[i]})
SET w.attr_neo4j_fingerprint = $fingerprints[i]
