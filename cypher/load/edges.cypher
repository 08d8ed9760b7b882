// Edge e joins two positions in $ids, so each node is looked up once a batch.
// A list that is null sets no property.
CALL () {
  UNWIND $ids AS id
  MATCH (n) WHERE id(n) = id
  RETURN collect(CASE WHEN n:Rhg AND n.graph = $graph THEN n END) AS nodes
}
WITH nodes WHERE size(nodes) = size($ids)
UNWIND range(0, size($source) - 1) AS e
WITH e, nodes[$source[e]] AS a, nodes[$target[e]] AS b
CREATE (a)-[:Tokens {pmi: $pmi[e], count: $count[e], distance: $distance[e],
                     similarity: $similarity[e]}]->(b)
RETURN count(*) AS created
