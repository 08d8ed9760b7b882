MATCH (w:Rhg:Word {graph: $graph}) WHERE w.topic IS NOT NULL
RETURN w.word AS word, toStringOrNull(w.topic) AS topic, toStringOrNull(w.subtopic) AS subtopic
