UNWIND range(0, size($words) - 1) AS i
MATCH (w:Rhg {graph: $graph, word: $words[i]})
MATCH (p:Rhg {graph: $graph, index: $points[i]})
CREATE (w)-[:ASSIGNED_TO {method: $method}]->(p)
SET w.r = p.r, w.theta = p.theta, w.disc_r = $disc_r[i], w.disc_theta = $disc_theta[i]
RETURN count(*) AS written
