// One node's clustering. An edge between two neighbours is found from either end, so the
// neighbour of greatest degree is never walked from.
MATCH (n) WHERE id(n) = $id
CALL (n) {
  MATCH (n)-[:Tokens|NEAR]-(other:Rhg) WHERE other <> n
  WITH DISTINCT other
  ORDER BY COUNT { (other)--() } DESC
  RETURN collect(other) AS around
}
CALL (around) {
  UNWIND tail(around) AS b
  MATCH (b)-[:Tokens|NEAR]-(c) WHERE (id(c) > id(b) OR c = around[0]) AND c IN around
  WITH b, count(DISTINCT c) AS closed
  RETURN sum(closed) AS triangles
}
WITH size(around) AS degree, triangles
RETURN degree,
       CASE WHEN degree > 1 THEN 2.0 * triangles / (degree * (degree - 1)) ELSE 0.0 END AS clustering
