// Adjacent points: a word's point, and the words on the nearest points joined to it.
// Compare with `neighbours`: these words need not occur beside it in the text.
// In a ball, `theta` is the angle of a direction's first two coordinates, as in a plot.
WITH '' AS graph,  // $graph ('' is the latest that suits)
     'king' AS word  // $word
MATCH (g:Rhg:Graph) WHERE graph IN ['', g.name] AND g.match_id IS NOT NULL
WITH * ORDER BY g.loaded_at DESC LIMIT 1
MATCH drawing = (centre:Rhg:Word {graph: g.name, word: word})-[:ASSIGNED_TO]->(:Rhg:Point)
                -[edge:NEAR]-(point:Rhg:Point)<-[:ASSIGNED_TO]-(other:Rhg:Word)
WHERE EXISTS { (centre)-[:BPMI|IS_A]-() } AND EXISTS { (other)-[:BPMI|IS_A]-() }
RETURN g.name AS graph, drawing,  // Browser only
       other.word AS neighbour, edge.distance AS distance, point.r AS r,
       coalesce(point.theta, pi() - atan2(point.direction[1], -point.direction[0])) AS theta
ORDER BY distance, neighbour
LIMIT 8  // $top
