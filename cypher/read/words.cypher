MATCH (w:Rhg:Word {graph: $graph}) WHERE w.word IS :: STRING NOT NULL
RETURN id(w) AS id, w.word AS word, w.count AS count
