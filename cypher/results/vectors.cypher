UNWIND range(0, size($words) - 1) AS i
MATCH (w:Rhg {graph: $graph, word: $words[i]})
SET w.vector = $vectors[i]
RETURN count(*) AS written
