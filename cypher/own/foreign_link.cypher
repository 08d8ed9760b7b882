MATCH (a)-[link:Tokens]->(b)
WHERE link.rhg_graph IS NULL AND NOT (a:Rhg AND b:Rhg AND type(link) IN $our_types)
RETURN elementId(a) AS id, labels(a) AS labels
LIMIT 1
