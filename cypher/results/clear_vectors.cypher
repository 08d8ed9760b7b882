MATCH (w:Rhg:Word {graph: $graph})
REMOVE w.vector
