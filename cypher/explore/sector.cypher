// Sector: the innermost nodes of a slice of the map. Angles are in radians.
// Each point is drawn with one edge, to an inner neighbour here, which shows the tree that hyperbolic
// space implies.
WITH '' AS graph,  // $graph ('' is the one last browsed, or else the latest that suits)
     '' AS word,  // $word ('' picks one)
     null AS theta,  // $theta (the middle; null is the angle of the word)
     0.2 AS width,  // $width
     'map' AS needs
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
// <node>
// `a` is the node: by default the greatest hub or, in a text, one past the function words.
WITH *, COLLECT {
  UNWIND [x IN [word] WHERE x = ''] AS unnamed
  MATCH (n:Rhg:Word {graph: g.name}) WHERE EXISTS { (n)-[:BPMI|IS_A|SIMILAR]-() }
  RETURN n.word ORDER BY n.degree DESC, n.word LIMIT 400
} AS hubs
WITH *, coalesce(hubs[CASE WHEN g.tokens IS NULL THEN 0 ELSE size(hubs) / 2 END], word) AS word
OPTIONAL MATCH (a:Rhg:Word {graph: g.name, word: word})
WITH *, coalesce(why, CASE WHEN a IS NULL THEN 'It has no node "' + word + '".' END) AS why
// </node>
CALL (*) {
  WITH * WHERE why IS NULL
  CALL (a, p) {
    WITH a AS v
    // <angle>
    // In a ball, the angle is that of a direction's first two coordinates, as in a plot.
    WITH *, coalesce(v[p + 'theta'], pi() - atan2(coalesce(v[p + 'direction'][1], 0), -v[p + 'direction'][0])) AS angle
    // </angle>
    RETURN angle AS own
  }
  MATCH (v:Rhg:Word {graph: g.name}) WHERE EXISTS { (v)-[:BPMI|IS_A|SIMILAR]-() }
  // <angle>
  // In a ball, the angle is that of a direction's first two coordinates, as in a plot.
  WITH *, coalesce(v[p + 'theta'], pi() - atan2(coalesce(v[p + 'direction'][1], 0), -v[p + 'direction'][0])) AS angle
  // </angle>
  WHERE acos(cos(angle - coalesce(theta, own))) <= width / 2
  WITH v, angle ORDER BY v[p + 'r']
  LIMIT 10  // $top
  OPTIONAL MATCH assigned = (v)-[:ASSIGNED_TO]->(point:Rhg:Point) WHERE step = 'match'
  WITH collect({word: v.word, r: v[p + 'r'], theta: angle, point: coalesce(point, v), own: coalesce(assigned, v)}) AS found
  UNWIND found AS each
  WITH each, head(COLLECT {
    UNWIND [x IN found WHERE x.r < each.r] AS inner
    WITH each.point AS here, inner.point AS there, inner.r AS r
    MATCH (here)-[edge:NEAR|BPMI|IS_A|SIMILAR]-(there)
    RETURN edge ORDER BY edge.distance, r DESC
  }) AS inward
  ORDER BY each.r
  RETURN collect(each {.word, .r, .theta, drawn: [each.own, inward]}) AS rows
}
// <rows>
// The table spells out every node that is drawn, vectors and all, so the drawing has a last row of its own.
UNWIND rows
  + CASE WHEN rows = [] THEN [{why: coalesce(why, 'Nothing was found.')}]  // Browser only
         WHEN rows[0].drawn IS NULL THEN [] ELSE [{drawing: [x IN rows | x.drawn]}] END  // Browser only
  AS row
RETURN coalesce(g.name + ': ' + row.why, row.why, g.name) AS graph,  // Browser only
// </rows>
       row.word AS word, row.r AS r, row.theta AS theta
       , row.drawing AS drawing  // Browser only
