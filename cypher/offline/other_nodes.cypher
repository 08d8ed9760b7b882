// Two are enough to tell that the marker of $scratch is not the only one.
MATCH (n) WHERE NOT coalesce(n:Rhg AND n.graph = $scratch, false)
RETURN labels(n) AS labels, properties(n) AS properties
LIMIT 2
