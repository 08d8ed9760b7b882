UNWIND range(0, size($words) - 1) AS i
MATCH (w:Rhg {graph: $graph, word: $words[i]})
SET w.fit_r_out = $radii[i][0], w.fit_r_in = $radii[i][1]
RETURN count(*) AS written
