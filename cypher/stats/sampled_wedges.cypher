// Each node's clustering, as the share of its sampled wedges (two neighbours) that are closed.
// rand() takes no seed, so $draws brings pairs of numbers in [0, 1). Those of $ids[i] run from
// $ends[i] to $ends[i + 1]. Neighbours are put in the order of $ids, since that of storage differs
// from load to load. $places gives each id's position there, in pages of $page ids.
UNWIND range(0, size($ids) - 1) AS i
MATCH (n) WHERE id(n) = $ids[i]
CALL (n) {
  MATCH (n)-[:Tokens|NEAR]-(other) WHERE other <> n
  WITH $places[id(other) / $page][id(other) % $page] AS place
  ORDER BY place
  RETURN collect(DISTINCT place) AS around
}
WITH i, around, size(around) AS degree
UNWIND range($ends[i], $ends[i + 1] - 1, 2) AS k
WITH i, around, degree, toInteger($draws[k] * degree) AS first,
     1 + toInteger($draws[k + 1] * (degree - 1)) AS step
// Grouping by one end reads each neighbour list once, not once a wedge.
WITH $ids[around[first]] AS id,
     collect([i, degree, CASE WHEN degree > 1 THEN $ids[around[(first + step) % degree]] END])
       AS wedges
OPTIONAL MATCH (end) WHERE id(end) = id
WITH wedges, coalesce([(end)-[:Tokens|NEAR]-(other) | id(other)], []) AS reached
UNWIND wedges AS wedge
WITH wedge[0] AS i, wedge[1] AS degree, count(*) AS samples,
     sum(CASE WHEN wedge[2] IN reached THEN 1.0 ELSE 0.0 END) AS closed
ORDER BY i
RETURN collect({degree: degree, clustering: closed / samples,
                samples: CASE WHEN degree > 1 THEN samples END}) AS nodes
