// Nearest vectors: the words most like a word, by cosine.
// Neo4j's similarity is (1 + cosine) / 2, in single precision. It refuses a zero vector, whose
// cosine counts as 0 here.
WITH '' AS graph,  // $graph ('' is the latest that suits)
     'king' AS word  // $word
MATCH (g:Rhg:Graph) WHERE graph IN ['', g.name] AND g.embed_id IS NOT NULL
WITH * ORDER BY g.loaded_at DESC LIMIT 1
MATCH (centre:Rhg:Word {graph: g.name, word: word}) WHERE EXISTS { (centre)-[:BPMI|IS_A]-() }
MATCH (other:Rhg:Word {graph: g.name})
WHERE other <> centre AND size(other.vector) = size(centre.vector) AND EXISTS { (other)-[:BPMI|IS_A]-() }
RETURN g.name AS graph,  // Browser only
       other.word AS neighbour,
       CASE WHEN any(x IN centre.vector WHERE x <> 0) AND any(x IN other.vector WHERE x <> 0)
            THEN 2 * vector.similarity.cosine(centre.vector, other.vector) - 1
            ELSE 0.0 END AS cosine
ORDER BY cosine DESC, neighbour
LIMIT 10  // $top
