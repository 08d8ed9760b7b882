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
