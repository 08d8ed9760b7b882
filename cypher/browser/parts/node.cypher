// `a` is the node: by default the greatest hub or, in a text, one past the function words.
WITH *, COLLECT {
  UNWIND [x IN [word] WHERE x = ''] AS unnamed
  MATCH (n:Rhg:Word {graph: g.name}) WHERE EXISTS { (n)-[:BPMI|IS_A|SIMILAR]-() }
  RETURN n.word ORDER BY n.degree DESC, n.word LIMIT 400
} AS hubs
WITH *, coalesce(hubs[CASE WHEN g.tokens IS NULL THEN 0 ELSE size(hubs) / 2 END], word) AS word
OPTIONAL MATCH (a:Rhg:Word {graph: g.name, word: word})
WITH *, coalesce(why, CASE WHEN a IS NULL THEN 'It has no node "' + word + '".' END) AS why
