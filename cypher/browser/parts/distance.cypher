// From `u` to `v`: sinh²(ζd/2) = sinh²(ζ(r₁−r₂)/2) + sinh ζr₁ · sinh ζr₂ · sin²(Δθ/2), in which
// nothing cancels. In a ball, sin(Δθ/2) is half the distance between the two directions.
// A directed network's fit has r₁ for the links out of `u`, and r₂ for those into `v`.
WITH *, CASE step WHEN 'fit' THEN 1.0 ELSE g.zeta END AS zeta,
     CASE WHEN step = 'fit' AND g.keep_direction AND u <> v
          THEN [coalesce(u.fit_r_out, u.fit_r), coalesce(v.fit_r_in, v.fit_r)] ELSE [u[p + 'r'], v[p + 'r']] END AS radii
WITH *, [r IN [(radii[0] - radii[1]) / 2] + radii | (exp(zeta * r) - exp(-zeta * r)) / 2] AS sinhs,
     coalesce(sin((u[p + 'theta'] - v[p + 'theta']) / 2) ^ 2,
              reduce(sum = 0.0, k IN range(0, size(u[p + 'direction']) - 1) |
                     sum + (u[p + 'direction'][k] - v[p + 'direction'][k]) ^ 2 / 4)) AS angular
WITH *, sinhs[0] ^ 2 + sinhs[1] * sinhs[2] * angular AS square WHERE square IS NOT NULL
WITH *, 2 / zeta * log(sqrt(square) + sqrt(square + 1)) AS distance
