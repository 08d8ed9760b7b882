MATCH (p:Rhg:Point {graph: $graph})
RETURN id(p) AS source, [(p)-[:NEAR]->(other) | id(other)] AS targets
