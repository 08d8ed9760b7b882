// The point of a node without edges was drawn at random, so it goes once the node has some.
UNWIND $words AS word
MATCH (w:Rhg {graph: $graph, word: word})
REMOVE w.poincare, w.fit_r, w.fit_theta, w.fit_direction
