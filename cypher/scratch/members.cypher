MATCH (n:Rhg {graph: $scratch})
RETURN id(n) AS id, n:Point AS is_point,
       COUNT { (n)-[:BPMI]->() } + COUNT { (n)-[:IS_A]->() } + COUNT { (n)-[:NEAR]->() } AS edges
