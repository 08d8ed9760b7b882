MATCH (w:Rhg:Word {graph: $graph})
WHERE NOT EXISTS { (w)-[:Tokens]-(other) WHERE other <> w }
RETURN w.word AS word
