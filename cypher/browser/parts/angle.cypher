// In a ball, the angle is that of a direction's first two coordinates, as in a plot.
WITH *, coalesce(v[p + 'theta'], pi() - atan2(coalesce(v[p + 'direction'][1], 0), -v[p + 'direction'][0])) AS angle
