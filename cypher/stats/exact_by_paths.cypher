// Closed wedges, at any size and in little memory. The neighbours that an edge's ends share are
// found once, by walking from its lesser end, and count for both. So a node's `closed`, which is
// twice its triangles, must be summed over all batches; its own batch gives its `degree`.
UNWIND $ids AS id
MATCH (n) WHERE id(n) = id
CALL (n) {
  MATCH (n)-[:Tokens|NEAR]-(other:Rhg) WHERE other <> n
  RETURN collect(DISTINCT other) AS around
}
WITH n, around, COUNT { (n)--() } AS size
CALL (n, around, size) {
  RETURN id(n) AS node, size(around) AS degree, 0 AS shared
  UNION ALL
  UNWIND around AS b
  WITH b, COUNT { (b)--() } AS other_size
  WHERE other_size < size OR (other_size = size AND id(b) < id(n))
  CALL (b, around) {
    MATCH (b)-[:Tokens|NEAR]-(c) WHERE c IN around AND c <> b
    RETURN count(DISTINCT c) AS shared
  }
  UNWIND [id(n), id(b)] AS node
  RETURN node, 0 AS degree, shared
}
RETURN node AS id, max(degree) AS degree, sum(shared) AS closed
