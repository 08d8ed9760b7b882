// Whether the fitted points have one radius for links out, and another for links in.
RETURN EXISTS { MATCH (w:Rhg:Word {graph: $graph}) WHERE w.fit_r_out <> w.fit_r_in } AS has_radii
