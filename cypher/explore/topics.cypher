// Topics: each sector of the disc, with its most typical words.
// `rhg-graph topics NAME` stores them. A word's `topic_rank` is 1 if it is the most typical.
WITH '' AS graph,  // $graph ('' is the latest that suits)
     6 AS top  // $top
MATCH (g:Rhg:Graph) WHERE graph IN ['', g.name] AND g.topics_id IS NOT NULL
WITH * ORDER BY g.loaded_at DESC LIMIT 1
MATCH (w:Rhg:Word {graph: g.name}) WHERE w.topic IS NOT NULL AND EXISTS { (w)-[:BPMI|IS_A]-() }
WITH * ORDER BY w.topic_rank
WITH g, w.topic AS topic, top, collect(w.word) AS members
RETURN g.name AS graph,  // Browser only
       topic, members[..top] AS typical
ORDER BY topic
