// Hubs: the nodes with the most edges, and their places once mapped.
// A map that respects degree puts them near the centre, at a small r. A fitted point has the edges of its node.
WITH '' AS graph,  // $graph ('' is the one last browsed, or else the latest that suits)
     'load' AS needs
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
  MATCH (hub:Rhg:Word {graph: g.name})
  WITH hub, COUNT { (hub)-[:BPMI|IS_A|SIMILAR]-() } AS degree
  ORDER BY degree DESC, hub.word
  LIMIT 10  // $top
  OPTIONAL MATCH assigned = (hub)-[:ASSIGNED_TO]->(point:Rhg:Point) WHERE step = 'match'
  WITH *, CASE step WHEN 'match' THEN point.r WHEN 'fit' THEN hub.fit_r END AS r,
       CASE step WHEN 'match' THEN COUNT { (point)-[:NEAR]-() } WHEN 'fit' THEN degree END AS point_degree
  ORDER BY degree DESC, hub.word
  RETURN collect({word: hub.word, degree: degree, r: r, point_degree: point_degree,
                  drawn: coalesce(assigned, hub)}) AS rows
}
// <rows>
// The table spells out every node that is drawn, vectors and all, so the drawing has a last row of its own.
UNWIND rows
  + CASE WHEN rows = [] THEN [{why: coalesce(why, 'Nothing was found.')}]  // Browser only
         WHEN rows[0].drawn IS NULL THEN [] ELSE [{drawing: [x IN rows | x.drawn]}] END  // Browser only
  AS row
RETURN coalesce(g.name + ': ' + row.why, row.why, g.name) AS graph,  // Browser only
// </rows>
       row.word AS word, row.degree AS degree, row.r AS r, row.point_degree AS point_degree
       , row.drawing AS drawing  // Browser only
