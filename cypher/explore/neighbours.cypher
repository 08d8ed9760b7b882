// Neighbours: a word's strongest edges, by PMI.
// In a hierarchy, its ancestors and descendants.
WITH '' AS graph,  // $graph ('' is the latest that suits)
     'king' AS word  // $word
MATCH (g:Rhg:Graph) WHERE graph IN ['', g.name]
WITH * ORDER BY g.loaded_at DESC LIMIT 1
MATCH drawing = (:Rhg:Word {graph: g.name, word: word})-[edge]-(other:Rhg:Word)
RETURN drawing,  // Browser only
       other.word AS neighbour, edge.pmi AS pmi, edge.count AS count
ORDER BY pmi DESC, neighbour
LIMIT 12  // $top
