// Degree by radius: mean degree in rings of the map, of points and of their nodes.
// A point's expected degree falls as exp(-zeta r / 2), and in a ball of D dimensions as the
// power D - 1 of that. A fitted point has the edges of its node. Empty rings are left out.
WITH '' AS graph,  // $graph ('' is the one last browsed, or else the latest that suits)
     12 AS rings,  // $rings
     'points' AS needs
// <graph>
// `g` is the graph. Its map is that of `step`, whichever of match and fit ran last, and `p` starts
// the names of the coordinates. Earlier releases did not record the order, and preferred a match.
OPTIONAL MATCH (g:Rhg:Graph) WHERE graph IN ['', g.name]
WITH *, [s IN [g.map_step, 'match', 'fit'] WHERE s IN ['match', 'fit'] AND g[s + '_id'] IS NOT NULL][0] AS step,
     coalesce(g.keep_direction, false) AS one_way
WITH *, CASE step WHEN 'fit' THEN 'fit_' ELSE '' END AS p, CASE
  WHEN g IS NULL THEN 'No such graph is stored.'
  WHEN NOT needs IN ['map', 'points'] THEN CASE WHEN g[needs + '_id'] IS NULL
    THEN 'This query needs the results of `rhg-graph ' + needs + '`.' END
  WHEN step IS NULL AND (needs = 'map' OR g.radius IS NULL OR g.load_points = 0)
    THEN 'It has no map. Run `rhg-graph fit` or `match`.'
  WHEN step = 'fit' AND g.format = 1 THEN 'Its format is old. `rhg-graph browse` upgrades it.'
END AS why
ORDER BY coalesce(g.browsed = g.load_id, false) DESC, why IS NOT NULL, g.loaded_at DESC LIMIT 1
// </graph>
CALL (*) {
  WITH * WHERE why IS NULL
  MATCH (point:Rhg {graph: g.name})
  WHERE CASE step WHEN 'fit' THEN point.fit_r IS NOT NULL AND EXISTS { (point)-[:BPMI|IS_A|SIMILAR]-() } ELSE point:Point END
  WITH collect(point) AS placed, max(point[p + 'r']) AS outermost
  WITH *, CASE step WHEN 'fit' THEN outermost ELSE g.radius END / rings AS width
  UNWIND placed AS point
  OPTIONAL MATCH (point)<-[:ASSIGNED_TO*0..1]-(n:Rhg:Word)
  WITH width, CASE WHEN point[p + 'r'] < width * (rings - 1) THEN floor(point[p + 'r'] / width) ELSE rings - 1 END AS ring,
       COUNT { (point)-[:NEAR|BPMI|IS_A|SIMILAR]-() } AS point_edges,
       CASE WHEN n IS NOT NULL THEN COUNT { (n)-[:BPMI|IS_A|SIMILAR]-() } END AS word_edges
  WITH width, ring, count(*) AS points, avg(point_edges) AS point_degree, avg(word_edges) AS word_degree
  ORDER BY ring
  RETURN collect({r_from: ring * width, r_to: (ring + 1) * width, points: points,
                  point_degree: point_degree, word_degree: word_degree}) AS rows
}
// <rows>
// The table spells out every node that is drawn, vectors and all, so the drawing has a last row of its own.
UNWIND rows
  + CASE WHEN rows = [] THEN [{why: coalesce(why, 'Nothing was found.')}]  // Browser only
         WHEN rows[0].drawn IS NULL THEN [] ELSE [{drawing: [x IN rows | x.drawn]}] END  // Browser only
  AS row
RETURN coalesce(g.name + ': ' + row.why, row.why, g.name) AS graph,  // Browser only
// </rows>
       row.r_from AS r_from, row.r_to AS r_to, row.points AS points,
       row.point_degree AS point_degree, row.word_degree AS word_degree
