MATCH (w:Rhg:Word {graph: $graph})
UNWIND keys(w) AS key
RETURN DISTINCT key
