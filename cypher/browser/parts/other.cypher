// `z` is the other node: by default one that lies beyond the greatest neighbour of `a`.
WITH *, coalesce(head(COLLECT {
  MATCH (a)-[:BPMI|IS_A|SIMILAR]-(n:Rhg:Word) WHERE other = ''
  WITH n ORDER BY n.degree DESC, n.word LIMIT 1
  MATCH (n)-[:BPMI|IS_A|SIMILAR*0..1]-(m:Rhg:Word) WHERE m <> a
  RETURN m.word ORDER BY EXISTS { (m)--(a) }, m.degree DESC, m.word LIMIT 1
}), other) AS other
OPTIONAL MATCH (z:Rhg:Word {graph: g.name, word: other})
WITH *, coalesce(why, CASE WHEN z IS NULL THEN 'It has no node "' + other + '".' END) AS why
