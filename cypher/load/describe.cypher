UNWIND $nodes AS properties
MATCH (w:Rhg {graph: $graph, word: properties.word})
SET w += properties
