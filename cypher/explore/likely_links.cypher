// Likely links: the nodes nearest to a node, on the points of `fit`, that are not yet joined to it.
// `probability` is 1 / (1 + exp((d − R) / 2T)), and needs `fit --method likelihood` for R and T.
// It follows from the map alone. `predict` also weighs shared neighbours, and so ranks better.
// sinh²(d/2) = sinh²((r₁−r₂)/2) + sinh r₁ · sinh r₂ · sin²(Δθ/2), in which nothing cancels.
WITH '' AS graph,  // $graph ('' is the latest that suits)
     'king' AS word  // $word
MATCH (g:Rhg:Graph) WHERE graph IN ['', g.name] AND g.fit_id IS NOT NULL
WITH * ORDER BY g.loaded_at DESC LIMIT 1
MATCH (a:Rhg:Word {graph: g.name, word: word}) WHERE EXISTS { (a)-[:BPMI|IS_A]-() }
MATCH (b:Rhg:Word {graph: g.name})
WHERE b <> a AND NOT (b)-[:BPMI|IS_A]-(a) AND EXISTS { (b)-[:BPMI|IS_A]-() }
WITH *, [r IN [(a.fit_r - b.fit_r) / 2, a.fit_r, b.fit_r] | (exp(r) - exp(-r)) / 2] AS sinhs,
     coalesce(sin((a.fit_theta - b.fit_theta) / 2) ^ 2,
              reduce(sum = 0.0, k IN range(0, size(a.fit_direction) - 1) |
                     sum + (a.fit_direction[k] - b.fit_direction[k]) ^ 2 / 4)) AS angular
WITH *, sinhs[0] ^ 2 + sinhs[1] * sinhs[2] * angular AS square WHERE square IS NOT NULL
WITH g, a, b, 2 * log(sqrt(square) + sqrt(square + 1)) AS distance
ORDER BY distance, b.word
LIMIT 10  // $top
RETURN g.name AS graph,  // Browser only
       b.word AS other, b.label AS label, distance,
       1 / (1 + exp((distance - g.fit_radius) / (2 * g.fit_temperature))) AS probability,
       COUNT {
         MATCH (a)-[:BPMI|IS_A]-(shared:Rhg:Word)-[:BPMI|IS_A]-(b) RETURN DISTINCT shared
       } AS shared_neighbours
ORDER BY distance, other
