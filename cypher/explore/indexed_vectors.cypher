// Indexed vectors: the words most like a word, from the index that `embed --index` keeps.
// The index is approximate, so it is asked for more words than needed, and those are ranked exactly.
WITH '' AS graph,  // $graph ('' is the one last browsed, or else the latest that suits)
     '' AS word,  // $word ('' picks one)
     10 AS top,  // $top
     'embed' AS needs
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
WITH *, coalesce(why, CASE WHEN none(x IN labels(a) WHERE x STARTS WITH 'RhgIndexed')
                      THEN 'It has no vector index. Run `rhg-graph embed` with --index.' END) AS why
CALL (*) {
  WITH * WHERE why IS NULL
  AND any(x IN a.vector WHERE x <> 0) AND EXISTS { (a)-[:BPMI|IS_A|SIMILAR]-() }
  CALL db.index.vector.queryNodes('rhg_vectors ' + g.name, 2 * top + 50, a.vector) YIELD node
  WITH node, 2 * vector.similarity.cosine(a.vector, node.vector) - 1 AS cosine
  WHERE node <> a AND node.graph = g.name AND EXISTS { (node)-[:BPMI|IS_A|SIMILAR]-() }
  WITH * ORDER BY cosine DESC, node.word
  WITH collect({neighbour: node.word, cosine: cosine}) AS found
  RETURN found[..top] AS rows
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
       row.neighbour AS neighbour, row.cosine AS cosine
