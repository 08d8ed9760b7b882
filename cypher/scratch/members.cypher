// The angle only orders the work, so any value will do for one that an edit has spoilt.
MATCH (n:Rhg {graph: $scratch})
RETURN id(n) AS id, n:Point AS is_point,
       CASE WHEN n.theta IS :: FLOAT NOT NULL THEN n.theta
            WHEN n.direction IS :: LIST<FLOAT NOT NULL> NOT NULL
            THEN coalesce(atan2(n.direction[1], n.direction[0]), 0.0)
            ELSE 0.0 END AS angle,
       COUNT { (n)-[:BPMI|IS_A|SIMILAR|NEAR]->() } AS edges
ORDER BY id
