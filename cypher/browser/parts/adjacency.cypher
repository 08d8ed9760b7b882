// <distance>
// </distance>
OPTIONAL MATCH by_points = (u)-[:ASSIGNED_TO]->()-[:NEAR]-()<-[:ASSIGNED_TO]-(v) WHERE step = 'match'
WITH *, CASE step WHEN 'match' THEN by_points IS NOT NULL ELSE distance <= radius END AS adjacent
