// $nodes holds [degree, clustering, wedges sampled or null] for every node. Mean clustering
// weighs nodes equally, and transitivity by their wedges. By Hoeffding's inequality, an estimate
// with weights w errs by more than sqrt(ln(2 / risk) / 2 · Σ w² / samples) with chance below risk.
UNWIND $nodes AS node
WITH node[0] AS degree, node[1] AS clustering, coalesce(1.0 / node[2], 0.0) AS noise,
     node[0] * (node[0] - 1) / 2.0 AS wedges
WITH count(*) AS nodes, sum(degree) / 2 AS edges, avg(degree) AS mean_degree,
     min(degree) AS min_degree, percentileCont(degree, 0.5) AS median_degree,
     max(degree) AS max_degree, stDevP(degree) AS degree_deviation,
     avg(clustering) AS mean_clustering, sum(noise) AS node_noise,
     sum(wedges) AS all_wedges, sum(wedges * clustering) AS closed_wedges,
     sum(wedges * wedges * noise) AS wedge_noise, log(2 / $risk) / 2 AS scale
RETURN nodes, edges, mean_degree, min_degree, median_degree, max_degree, degree_deviation,
       mean_clustering, sqrt(scale * node_noise) / nodes AS mean_clustering_error,
       CASE WHEN all_wedges > 0 THEN closed_wedges / all_wedges ELSE 0.0 END AS transitivity,
       CASE WHEN all_wedges > 0 THEN sqrt(scale * wedge_noise) / all_wedges ELSE 0.0 END
         AS transitivity_error,
       CASE WHEN node_noise = 0 THEN toInteger(round(closed_wedges / 3)) END AS triangles
