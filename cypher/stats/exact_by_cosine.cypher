// Each node's clustering, for a small dense graph. Two 0/1 adjacency rows share
// cos·sqrt(d₁·d₂) ones, and Neo4j's similarity, (1 + cos) / 2, runs compiled. Its single
// precision is far inside the rounding at a few thousand nodes.
CALL () {
  UNWIND $ids AS id
  MATCH (n) WHERE id(n) = id
  WITH id, [(n)-[:Tokens|NEAR]-(other) WHERE other <> n | id(other)] AS around
  WITH [other IN $ids | CASE WHEN other IN around THEN 1.0 ELSE 0.0 END] AS row
  RETURN collect(row) AS rows, collect(size([entry IN row WHERE entry = 1.0])) AS degrees
}
UNWIND range(0, size(rows) - 1) AS i
CALL (i, rows, degrees) {
  RETURN i AS node, degrees[i] AS degree, 0.0 AS shared
  UNION ALL
  UNWIND [j IN range(0, i) WHERE rows[i][j] = 1.0] AS j
  WITH j, round((2 * vector.similarity.cosine(rows[i], rows[j]) - 1)
                * sqrt(degrees[i] * degrees[j])) AS shared
  UNWIND [i, j] AS node
  RETURN node, degrees[node] AS degree, shared
}
WITH node, degree, sum(shared) AS closed
RETURN $ids[node] AS id, degree, null AS samples,
       CASE WHEN degree > 1 THEN closed / (degree * (degree - 1)) ELSE 0.0 END AS clustering
