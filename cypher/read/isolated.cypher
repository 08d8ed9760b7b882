MATCH (w:Rhg:Word {graph: $graph})
WHERE NOT EXISTS { (w)-[:BPMI|IS_A]-(other) WHERE other <> w }
RETURN w.word AS word
