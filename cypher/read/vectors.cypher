// $property is 'vector' or 'poincare'.
MATCH (w:Rhg:Word {graph: $graph}) WHERE w.word IS :: STRING NOT NULL AND w[$property] IS NOT NULL
RETURN w.word AS word, w.count AS count, w[$property] AS vector
