MATCH (w:Rhg:Word {graph: $graph})
RETURN w.word AS word, coalesce(toStringOrNull(w.text), '') AS text,
       toStringOrNull(w.document) AS document
