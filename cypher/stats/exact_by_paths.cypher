// Each node's clustering, by walking from every neighbour. Any size, in little memory.
UNWIND $ids AS id
MATCH (n) WHERE id(n) = id
CALL (n) {
  MATCH (n)-[:BPMI|NEAR|IS_A]-(other:Rhg) WHERE other <> n
  RETURN collect(DISTINCT other) AS around
}
CALL (around) {
  UNWIND around AS b
  MATCH (b)-[:BPMI|NEAR|IS_A]-(c) WHERE id(c) > id(b) AND c IN around
  WITH b, count(DISTINCT c) AS closed
  RETURN sum(closed) AS triangles
}
WITH id, size(around) AS degree, triangles
RETURN id, degree, null AS samples,
       CASE WHEN degree > 1 THEN 2.0 * triangles / (degree * (degree - 1)) ELSE 0.0 END AS clustering
