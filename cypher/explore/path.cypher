// Path: the shortest paths between two nodes, the strongest first.
// A path is as strong as its weakest edge. In a directed network it follows links out.
// Most words are two steps apart. Raise min_pmi for a longer chain of closer associations.
WITH '' AS graph,  // $graph ('' is the one last browsed, or else the latest that suits)
     '' AS word,  // $word ('' picks one)
     '' AS other,  // $other ('' picks one)
     0.0 AS min_pmi,  // $min_pmi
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
  AND a <> z
  // Testing the edges inside the search keeps it breadth first.
  CALL (a, z, one_way, min_pmi) {
    UNWIND [x IN [a] WHERE one_way] AS start
    MATCH path = allShortestPaths((start)-[edges:BPMI*]->(z))
    WHERE all(edge IN edges WHERE coalesce(edge.pmi, min_pmi) >= min_pmi)
    RETURN path
    UNION ALL
    UNWIND [x IN [a] WHERE NOT one_way] AS start
    MATCH path = allShortestPaths((start)-[edges:BPMI|IS_A|SIMILAR*]-(z))
    WHERE all(edge IN edges WHERE coalesce(edge.pmi, edge.similarity, min_pmi) >= min_pmi)
    RETURN path
  }
  // A lattice has astronomically many.
  WITH path LIMIT 10000
  UNWIND relationships(path) AS link
  WITH path, [n IN nodes(path) | n.word] AS words, min(coalesce(link.pmi, link.similarity)) AS weakest_pmi
  ORDER BY weakest_pmi DESC, words
  LIMIT 5  // $top
  RETURN collect({words: words, weakest_pmi: weakest_pmi, drawn: path}) AS rows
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
       row.words AS words, row.weakest_pmi AS weakest_pmi
       , row.drawing AS drawing  // Browser only
