// Indexed vectors: the words most like a word, from the index that `embed --index` keeps.
// The index is approximate, so it is asked for more words than needed, and those are ranked exactly.
WITH '' AS graph,  // $graph ('' is the latest that suits)
     'king' AS word,  // $word
     10 AS top  // $top
MATCH (g:Rhg:Graph) WHERE graph IN ['', g.name] AND g.embed_id IS NOT NULL
WITH * ORDER BY g.loaded_at DESC LIMIT 1
MATCH (centre:Rhg:Word {graph: g.name, word: word})
WHERE any(x IN centre.vector WHERE x <> 0) AND EXISTS { (centre)-[:BPMI|IS_A]-() }
CALL db.index.vector.queryNodes('rhg_vectors ' + g.name, 2 * top + 50, centre.vector) YIELD node
WITH g, top, node, 2 * vector.similarity.cosine(centre.vector, node.vector) - 1 AS cosine
WHERE node <> centre AND node.graph = g.name AND EXISTS { (node)-[:BPMI|IS_A]-() }
WITH * ORDER BY cosine DESC, node.word
WITH g, top, collect({neighbour: node.word, cosine: cosine}) AS found
UNWIND found[..top] AS row
RETURN g.name AS graph,  // Browser only
       row.neighbour AS neighbour, row.cosine AS cosine
