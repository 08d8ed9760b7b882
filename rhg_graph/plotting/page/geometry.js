// The hyperbolic plane of curvature −1. Cartesian coordinates lose a point's place long before
// r = 37, where they reach the rim, so everything stays polar. An angle is kept as θ plus a
// small `offset`, because one double cannot tell apart the directions of close points far out.

export const TAU = 2 * Math.PI;
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const point = (r, theta, offset = 0) => ({ r, theta, offset });
export const ORIGIN = point(0, 0);

// The Möbius map z ↦ (z − c) / (1 − c̄z), which takes c to the centre. With Δ the angle from c
// to z, and axes turned so that c lies on the first, z goes to the hyperboloid's point
//   x = sinh(r − r₀) − 2 cosh r₀ sinh r sin²(Δ/2),   y = sinh r sin Δ,
// whose length is sinh d. No term exceeds twice that length, so rounding stays relative.
export function mobius(centre) {
  const twiceCosh = 2 * Math.cosh(centre.r);
  const cos = Math.cos(centre.theta + centre.offset);
  const sin = Math.sin(centre.theta + centre.offset);
  return (r, theta, offset = 0) => {
    const delta = theta - centre.theta + (offset - centre.offset);
    const sinh = Math.sinh(r);
    const x = Math.sinh(r - centre.r) - twiceCosh * sinh * Math.sin(delta / 2) ** 2;
    const y = sinh * Math.sin(delta);
    const length = Math.hypot(x, y);
    const scale = length ? 1 / length : 0;
    return {
      distance: Math.asinh(length),
      cos: length ? (x * cos - y * sin) * scale : 1,
      sin: (x * sin + y * cos) * scale,
    };
  };
}

export function distance(a, b) {
  return mobius(a)(b.r, b.theta, b.offset).distance;
}

// The point `along` the geodesic from a to b, which is `length` long. On the hyperboloid it is
// (sinh(length − along)·a + sinh(along)·b) / sinh(length). Its angle is taken from the nearer end.
export function between(a, b, length, along) {
  if (along <= 0) return a;
  if (along > length / 2) return between(b, a, length, length - along);
  const turn = b.theta - a.theta + (b.offset - a.offset);
  const near = (Math.sinh(length - along) / Math.sinh(length)) * Math.sinh(a.r);
  const far = (Math.sinh(along) / Math.sinh(length)) * Math.sinh(b.r);
  const x = near + far * Math.cos(turn);
  const y = far * Math.sin(turn);
  return point(Math.asinh(Math.hypot(x, y)), a.theta, a.offset + Math.atan2(y, x));
}

// Points on the geodesic, closest together where it passes the centre and so bends most.
export function geodesic(a, b, steps) {
  const length = distance(a, b);
  const bend = (a.r - b.r + length) / 2;
  const [first, last] = [-Math.asinh(bend), Math.asinh(length - bend)];
  const points = [a];
  for (let step = 1; step < steps && length > 0; step++) {
    points.push(between(a, b, length, bend + Math.sinh(first + ((last - first) * step) / steps)));
  }
  return [...points, b];
}

// The point seen at `length` in the direction `heading` when `centre` is at the centre: the
// inverse of `mobius`, for short steps.
export function stepFrom(centre, heading, length) {
  const turn = heading - centre.theta - centre.offset;
  const sinh = Math.sinh(length);
  const x = Math.sinh(centre.r - length) + 2 * Math.cosh(centre.r) * sinh * Math.cos(turn / 2) ** 2;
  const y = sinh * Math.sin(turn);
  return point(Math.asinh(Math.hypot(x, y)), centre.theta, centre.offset + Math.atan2(y, x));
}
