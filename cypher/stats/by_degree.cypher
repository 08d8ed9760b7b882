// The degree distribution and clustering by degree, in the bins whose lower ends are $bins.
// $nodes and the error bound are as in summary.cypher.
UNWIND $nodes AS node
WITH node, CASE WHEN $bins IS NULL THEN node[0]
                ELSE last([low IN $bins WHERE low <= node[0]]) END AS degree
RETURN degree, count(*) AS nodes, avg(node[1]) AS clustering,
       sqrt(log(2 / $risk) / 2 * sum(coalesce(1.0 / node[2], 0.0))) / count(*) AS clustering_error
ORDER BY degree
