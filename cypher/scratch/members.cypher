MATCH (n:Rhg {graph: $scratch})
RETURN id(n) AS id, n:Point AS is_point,
       COUNT { (n)-[:BPMI|IS_A|SIMILAR|NEAR]->() } AS edges
