// Fitted points within `radius` of `a` are adjacent to it. Only `likelihood` fits a radius, so after
// other methods it reaches as many points as `a` has edges.
CALL (g, step, p, a) {
  UNWIND [x IN [a] WHERE step = 'fit' AND g.fit_radius IS NULL] AS u
  MATCH (v:Rhg:Word {graph: g.name}) WHERE v <> u AND EXISTS { (v)-[:BPMI|IS_A|SIMILAR]-() }
  // <distance>
  // </distance>
  ORDER BY distance
  RETURN collect(distance) AS nearest
}
WITH *, CASE step WHEN 'match' THEN g.radius
        ELSE coalesce(g.fit_radius, nearest[..COUNT { (a)-[:BPMI|IS_A|SIMILAR]-() }][-1]) END AS radius
