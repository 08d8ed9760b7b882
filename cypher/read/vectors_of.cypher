UNWIND $words AS word
MATCH (w:Rhg {graph: $graph, word: word}) WHERE w.vector IS NOT NULL
RETURN w.word AS word, w.count AS count, w.vector AS vector
