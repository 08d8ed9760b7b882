MATCH (w:Rhg:Word {graph: $graph})-[:ASSIGNED_TO]->(p:Rhg:Point)
RETURN w.word AS word, w.count AS count, [p.r, p.theta] AS vector
