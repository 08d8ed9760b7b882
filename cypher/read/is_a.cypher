MATCH (w:Rhg:Word {graph: $graph})
RETURN id(w) AS source, [(w)-[:IS_A]->(other) | id(other)] AS targets
