// Route: the greedy route between two nodes on the map.
// Each hop goes to the neighbour nearest the end. The route fails if that one has been visited.
// In a directed network it follows links out, and passes over nodes that have none.
// `distance` is what is left to go, and `shortest` counts the hops of a shortest path.
WITH '' AS graph,  // $graph ('' is the one last browsed, or else the latest that suits)
     '' AS word,  // $word ('' picks one)
     '' AS other,  // $other ('' picks one)
     200 AS max_hops,  // $max_hops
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
// <other>
// `z` is the other node: by default one that lies beyond the greatest neighbour of `a`. It follows
// a directed network's links out, if there are any.
WITH *, coalesce(head(COLLECT {
  MATCH (a)-[near:BPMI|IS_A|SIMILAR]-(n:Rhg:Word) WHERE other = ''
  WITH n ORDER BY one_way AND endNode(near) = a, n.degree DESC, n.word LIMIT 1
  MATCH (n)-[far:BPMI|IS_A|SIMILAR*0..1]-(m:Rhg:Word) WHERE m <> a
  RETURN m.word ORDER BY one_way AND startNode(far[0]) = m AND far <> [], EXISTS { (m)--(a) }, m.degree DESC, m.word LIMIT 1
}), other) AS other
OPTIONAL MATCH (z:Rhg:Word {graph: g.name, word: other})
WITH *, coalesce(why, CASE WHEN z IS NULL THEN 'It has no node "' + other + '".' END) AS why
// </other>
CALL (*) {
  WITH * WHERE why IS NULL
  WITH reduce(walk = [], turn IN range(0, max_hops) |
    CASE WHEN walk[-1].node = z OR walk[-1].visited THEN walk ELSE walk + COLLECT {
      WITH coalesce(walk[-1].node, a) AS here, z AS v
      MATCH move = (here)-[:BPMI|IS_A|SIMILAR*0..1]-(u:Rhg:Word)
      WHERE CASE turn WHEN 0 THEN length(move) = 0 ELSE u <> here END
        AND (NOT one_way OR turn = 0
             OR (startNode(relationships(move)[0]) = here AND (u = z OR EXISTS { (u)-[:BPMI]->() })))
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
      ORDER BY u <> z, square, u.word LIMIT 1
      RETURN {node: u, edge: head(relationships(move)), distance: distance,
              visited: any(x IN walk WHERE x.node = u)}
    } END) AS walk
  WITH [x IN walk WHERE NOT x.visited] AS hops,
       CASE WHEN walk[-1].node = z THEN 'arrived'
            WHEN walk[-1].visited OR size(walk) <= max_hops THEN 'failed'
            ELSE 'stopped at max_hops' END AS outcome,
       CASE WHEN a = z THEN 0 WHEN one_way THEN head(COLLECT {
         MATCH path = shortestPath((a)-[:BPMI*]->(z)) RETURN length(path)
       }) ELSE head(COLLECT {
         MATCH path = shortestPath((a)-[:BPMI|IS_A|SIMILAR*]-(z)) RETURN length(path)
       }) END AS shortest
  UNWIND range(0, size(hops) - 1) AS hop
  WITH *, hops[hop] AS at
  RETURN collect({hop: hop, word: at.node.word, label: at.node.label, distance: at.distance,
                  outcome: outcome, shortest: shortest, drawn: [at.node, at.edge]}) AS rows
}
// <rows>
// The table spells out every node that is drawn, vectors and all, so the drawing has a last row of its own.
UNWIND rows
  + CASE WHEN rows = [] THEN [{why: coalesce(why, 'Nothing was found.')}]  // Browser only
         WHEN rows[0].drawn IS NULL THEN [] ELSE [{drawing: [x IN rows | x.drawn]}] END  // Browser only
  AS row
RETURN coalesce(g.name + ': ' + row.why, row.why, g.name) AS graph,  // Browser only
// </rows>
       row.hop AS hop, row.word AS word, row.label AS label, row.distance AS distance,
       row.outcome AS outcome, row.shortest AS shortest
       , row.drawing AS drawing  // Browser only
