// Each `edge` of `a`, to or from `neighbour`. A directed network's has a `direction`, and leads from `u` to `v`.
MATCH (a)-[edge:BPMI|IS_A|SIMILAR]-(neighbour:Rhg:Word)
WITH *, CASE WHEN NOT one_way THEN null WHEN startNode(edge) = a THEN 'out' ELSE 'in' END AS direction
WITH *, CASE direction WHEN 'in' THEN neighbour ELSE a END AS u, CASE direction WHEN 'in' THEN a ELSE neighbour END AS v
