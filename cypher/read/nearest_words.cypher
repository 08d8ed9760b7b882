// A scan, not a vector index: that would be approximate, and would mix the named graphs.
// Neo4j refuses the cosine of a zero vector; ours is 0, which its similarity writes as 0.5.
MATCH (w:Rhg:Word {graph: $graph}) WHERE size(w.vector) = size($direction)
WITH w, CASE WHEN any(value IN w.vector WHERE value <> 0)
             THEN vector.similarity.cosine(w.vector, $direction) ELSE 0.5 END AS similarity
RETURN w.word AS word
ORDER BY similarity DESC, w.count DESC, word LIMIT $top
