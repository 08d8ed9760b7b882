// Likely links: the nodes nearest to a node on the map that are not yet joined to it.
// In a directed network they are links out. With two sides, they lead to the other side.
// `probability` is 1 / (1 + exp((d − R) / 2T)), and needs `fit --method likelihood` for R and T.
// It follows from the map alone. `predict` also weighs shared neighbours, and so ranks better.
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
  // There are two sides if one of these has two values, and every edge joins one to the other.
  CALL (g, a) {
    UNWIND [x IN ['attr_side', 'attr_bipartite'] WHERE g.tokens IS NULL] AS key
    MATCH (n:Rhg:Word {graph: g.name})
    WITH key, collect(n) AS nodes, count(DISTINCT coalesce(n[key], '')) AS sides
    WHERE sides = 2 AND EXISTS { (a)-[:BPMI]-() }
      AND none(n IN nodes WHERE EXISTS { (n)-[:BPMI]->(m) WHERE coalesce(m[key], '') = coalesce(n[key], '') })
    RETURN max(key) AS side
  }
  MATCH (v:Rhg:Word {graph: g.name})
  WHERE v <> a AND EXISTS { (a)-[:BPMI|IS_A|SIMILAR]-() } AND EXISTS { (v)-[:BPMI|IS_A|SIMILAR]-() }
    AND NOT CASE WHEN one_way THEN EXISTS { (a)-[:BPMI]->(v) } ELSE EXISTS { (v)-[:BPMI|IS_A|SIMILAR]-(a) } END
    AND (side IS NULL OR coalesce(v[side], '') <> coalesce(a[side], ''))
  WITH *, a AS u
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
  ORDER BY distance, v.word
  LIMIT 10  // $top
  WITH *, CASE step WHEN 'fit' THEN 1 / (1 + exp((distance - g.fit_radius) / (2 * g.fit_temperature))) END AS probability,
       COUNT { MATCH (a)-[:BPMI|IS_A|SIMILAR]-(n:Rhg:Word)-[:BPMI|IS_A|SIMILAR]-(v) RETURN DISTINCT n } AS shared
  RETURN collect({other: v.word, label: v.label, distance: distance, probability: probability,
                  shared_neighbours: shared}) AS rows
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
       row.other AS other, row.label AS label, row.distance AS distance,
       row.probability AS probability, row.shared_neighbours AS shared_neighbours
