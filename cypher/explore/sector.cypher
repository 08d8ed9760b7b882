// Sector: the innermost words of a slice of the disc. Angles are in radians.
// Each point is drawn with one edge, to its nearest inner neighbour here, which shows the tree
// that hyperbolic space implies.
// In a ball, `theta` is the angle of a direction's first two coordinates, as in a plot.
WITH '' AS graph,  // $graph ('' is the latest that suits)
     0.0 AS theta,  // $theta (the middle)
     0.2 AS width  // $width
MATCH (g:Rhg:Graph) WHERE graph IN ['', g.name] AND g.match_id IS NOT NULL
WITH * ORDER BY g.loaded_at DESC LIMIT 1
MATCH (w:Rhg:Word {graph: g.name})-[:ASSIGNED_TO]->(point:Rhg:Point)
WHERE EXISTS { (w)-[:BPMI|IS_A]-() }
WITH *, coalesce(point.theta, pi() - atan2(point.direction[1], -point.direction[0])) AS angle
WHERE acos(cos(angle - theta)) <= width / 2
WITH g, point, angle ORDER BY point.r
LIMIT 10  // $top
WITH g, collect(point) AS points, collect(angle) AS angles
UNWIND range(0, size(points) - 1) AS i
WITH *, points[i] AS point
MATCH assigned = (word:Rhg:Word)-[:ASSIGNED_TO]->(point)
WITH *, head(COLLECT {
  UNWIND points AS inner
  MATCH (point)-[edge:NEAR]-(inner) WHERE inner.r < point.r
  RETURN edge ORDER BY edge.distance
}) AS inward
RETURN g.name AS graph, [assigned, inward] AS drawing,  // Browser only
       word.word AS word, point.r AS r, angles[i] AS theta
ORDER BY r
