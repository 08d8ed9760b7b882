// Each node's clustering, as the share of its sampled wedges (two neighbours) that are closed.
// rand() takes no seed, so $draws brings pairs of numbers in [0, 1). Those of $ids[i] run from
// $ends[i] to $ends[i + 1].
UNWIND range(0, size($ids) - 1) AS i
MATCH (n) WHERE id(n) = $ids[i]
CALL (n) {
  MATCH (n)-[:Tokens|NEAR]-(other:Rhg) WHERE other <> n
  RETURN collect(DISTINCT other) AS around
}
WITH i, around, size(around) AS degree
UNWIND range($ends[i], $ends[i + 1] - 1, 2) AS k
WITH i, around, degree, toInteger($draws[k] * degree) AS first,
     1 + toInteger($draws[k + 1] * (degree - 1)) AS step
// Grouping by one end reads each neighbour list once, not once a wedge.
WITH around[first] AS end,
     collect([i, degree, CASE WHEN degree > 1 THEN id(around[(first + step) % degree]) END])
       AS wedges
WITH wedges, coalesce([(end)-[:Tokens|NEAR]-(other) | id(other)], []) AS reached
UNWIND wedges AS wedge
WITH wedge[0] AS i, wedge[1] AS degree, count(*) AS samples,
     avg(CASE WHEN wedge[2] IN reached THEN 1.0 ELSE 0.0 END) AS clustering
RETURN collect({degree: degree, clustering: clustering,
                samples: CASE WHEN degree > 1 THEN samples END}) AS nodes
