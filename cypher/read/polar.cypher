MATCH (w:Rhg:Word {graph: $graph}) WHERE w.fit_r IS NOT NULL
RETURN w.word AS word, w.fit_r AS r, w.fit_theta AS theta, w.fit_direction AS direction,
       w.fit_r_out AS r_out, w.fit_r_in AS r_in
