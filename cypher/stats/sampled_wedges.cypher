// Each node's clustering, as the share of its sampled wedges (two neighbours) that are closed.
// rand() takes no seed, so each centre brings its draws: pairs of numbers in [0, 1).
UNWIND $centres AS centre
MATCH (n) WHERE id(n) = centre.id
CALL (n) {
  MATCH (n)-[:Tokens|NEAR]-(other:Rhg) WHERE other <> n
  RETURN collect(DISTINCT other) AS around
}
WITH n, around, size(around) AS degree, centre.draws AS draws
UNWIND range(0, size(draws) - 1, 2) AS k
WITH n, around, degree, toInteger(draws[k] * degree) AS first,
     1 + toInteger(draws[k + 1] * (degree - 1)) AS step
// Grouping by one end reads each neighbour list once, not once a wedge.
WITH around[first] AS end,
     collect([id(n), degree, CASE WHEN degree > 1 THEN id(around[(first + step) % degree]) END])
       AS wedges
WITH wedges, coalesce([(end)-[:Tokens|NEAR]-(other) | id(other)], []) AS reached
UNWIND wedges AS wedge
WITH wedge[0] AS id, wedge[1] AS degree, count(*) AS samples,
     avg(CASE WHEN wedge[2] IN reached THEN 1.0 ELSE 0.0 END) AS clustering
RETURN id, degree, clustering, CASE WHEN degree > 1 THEN samples END AS samples
