// Two are enough to tell that a load's marker is not alone.
MATCH (n)
RETURN labels(n) AS labels, properties(n) AS properties
LIMIT 2
