// One pass over the labels, so that the key needs no index.
MATCH (n:Tokens) WHERE NOT n:Rhg AND n[$key] IS NOT NULL
RETURN elementId(n) AS id, labels(n) AS labels, n[$key] AS key
