// Kept edges: a node's strongest edges whose two points are adjacent too.
// After `match`, each is drawn as a square of two nodes and two points.
WITH '' AS graph,  // $graph ('' is the one last browsed, or else the latest that suits)
     '' AS word,  // $word ('' picks one)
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
  // <radius>
  // Fitted points within `radius` of `a` are adjacent to it. Only `likelihood` fits a radius, so after
  // other methods it reaches as many points as `a` has edges.
  CALL (g, step, p, a) {
    UNWIND [x IN [a] WHERE step = 'fit' AND g.fit_radius IS NULL] AS u
    MATCH (v:Rhg:Word {graph: g.name}) WHERE v <> u AND EXISTS { (v)-[:BPMI|IS_A|SIMILAR]-() }
    // <distance>
    // From `u` to `v`: sinh²(ζd/2) = sinh²(ζ(r₁−r₂)/2) + sinh ζr₁ · sinh ζr₂ · sin²(Δθ/2), in which
    // nothing cancels. In a ball, sin(Δθ/2) is half the distance between the two directions.
    // A directed network's fit has r₁ for the links out of `u`, and r₂ for those into `v`.
    WITH *, CASE step WHEN 'fit' THEN 1.0 ELSE g.zeta END AS zeta,
         CASE WHEN step = 'fit' AND g.keep_direction AND u <> v
              THEN [coalesce(u.fit_r_out, u.fit_r), coalesce(v.fit_r_in, v.fit_r)] ELSE [u[p + 'r'], v[p + 'r']] END AS radii
    WITH *, [r IN [(radii[0] - radii[1]) / 2] + radii | (exp(zeta * r) - exp(-zeta * r)) / 2] AS sinhs,
         coalesce(sin((u[p + 'theta'] - v[p + 'theta']) / 2) ^ 2,
                  reduce(sum = 0.0, k IN range(0, size(u[p + 'direction']) - 1) |
                         sum + (u[p + 'direction'][k] - v[p + 'direction'][k]) ^ 2 / 4)) AS angular
    WITH *, sinhs[0] ^ 2 + sinhs[1] * sinhs[2] * angular AS square WHERE square IS NOT NULL
    WITH *, 2 / zeta * log(sqrt(square) + sqrt(square + 1)) AS distance
    // </distance>
    ORDER BY distance
    RETURN collect(distance) AS nearest
  }
  WITH *, CASE step WHEN 'match' THEN g.radius
          ELSE coalesce(g.fit_radius, nearest[..COUNT { (a)-[:BPMI|IS_A|SIMILAR]-() }][-1]) END AS radius
  // </radius>
  // <link>
  // Each `edge` of `a`, to or from `neighbour`. A directed network's has a `direction`, and leads from `u` to `v`.
  MATCH (a)-[edge:BPMI|IS_A|SIMILAR]-(neighbour:Rhg:Word)
  WITH *, CASE WHEN NOT one_way THEN null WHEN startNode(edge) = a THEN 'out' ELSE 'in' END AS direction
  WITH *, CASE direction WHEN 'in' THEN neighbour ELSE a END AS u, CASE direction WHEN 'in' THEN a ELSE neighbour END AS v
  // </link>
  // <adjacency>
  // <distance>
  // From `u` to `v`: sinh²(ζd/2) = sinh²(ζ(r₁−r₂)/2) + sinh ζr₁ · sinh ζr₂ · sin²(Δθ/2), in which
  // nothing cancels. In a ball, sin(Δθ/2) is half the distance between the two directions.
  // A directed network's fit has r₁ for the links out of `u`, and r₂ for those into `v`.
  WITH *, CASE step WHEN 'fit' THEN 1.0 ELSE g.zeta END AS zeta,
       CASE WHEN step = 'fit' AND g.keep_direction AND u <> v
            THEN [coalesce(u.fit_r_out, u.fit_r), coalesce(v.fit_r_in, v.fit_r)] ELSE [u[p + 'r'], v[p + 'r']] END AS radii
  WITH *, [r IN [(radii[0] - radii[1]) / 2] + radii | (exp(zeta * r) - exp(-zeta * r)) / 2] AS sinhs,
       coalesce(sin((u[p + 'theta'] - v[p + 'theta']) / 2) ^ 2,
                reduce(sum = 0.0, k IN range(0, size(u[p + 'direction']) - 1) |
                       sum + (u[p + 'direction'][k] - v[p + 'direction'][k]) ^ 2 / 4)) AS angular
  WITH *, sinhs[0] ^ 2 + sinhs[1] * sinhs[2] * angular AS square WHERE square IS NOT NULL
  WITH *, 2 / zeta * log(sqrt(square) + sqrt(square + 1)) AS distance
  // </distance>
  OPTIONAL MATCH by_points = (u)-[:ASSIGNED_TO]->()-[:NEAR]-()<-[:ASSIGNED_TO]-(v) WHERE step = 'match'
  WITH *, CASE step WHEN 'match' THEN by_points IS NOT NULL ELSE distance <= radius END AS adjacent
  // </adjacency>
  WHERE adjacent
  WITH * ORDER BY coalesce(edge.pmi, edge.similarity) DESC, neighbour.word, direction DESC
  LIMIT 5  // $top
  RETURN collect({neighbour: neighbour.word, direction: direction, pmi: coalesce(edge.pmi, edge.similarity), distance: distance,
                  drawn: [coalesce(by_points, [u, v]), edge]}) AS rows
}
// <rows>
// The table spells out every node that is drawn, vectors and all, so the drawing has a last row of its own.
UNWIND rows
  + CASE WHEN rows = [] THEN [{why: coalesce(why, 'Nothing was found.')}]  // Browser only
         WHEN rows[0].drawn IS NULL THEN [] ELSE [{drawing: [x IN rows | x.drawn]}] END  // Browser only
  AS row
RETURN coalesce(g.name + ': ' + row.why, row.why, g.name) AS graph,  // Browser only
// </rows>
       word,  // Browser only
       row.neighbour AS neighbour, row.pmi AS pmi, row.distance AS distance, row.direction AS direction
       , row.drawing AS drawing  // Browser only
