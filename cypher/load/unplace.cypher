UNWIND $words AS word
MATCH (w:Rhg {graph: $graph, word: word})
REMOVE w.poincare, w.fit_r, w.fit_theta, w.fit_direction
