// Which point is at the centre, how the plane is flattened, and where that falls on the canvas.

import { data, reach } from "./data.js";
import { matchMedia } from "./dom.js";
import { between, clamp, distance, ORIGIN, stepFrom } from "./geometry.js";
import { OVERVIEW, POINCARE, projectionFor, Spread } from "./projections.js";

export const MAX_ZOOM = 200;
const FLIGHT_MILLISECONDS = 750;
const MARGIN = 22;
export const BAND = 5;

export const camera = {
  centre: ORIGIN,
  projection: projectionFor(null),
  // A change of projection passes through blends, which hold the share `fading` of the old one.
  former: null,
  fading: 0,
  zoom: 1,
  // In `unit`s, so that a view is the same on a screen of any size.
  shiftX: 0,
  shiftY: 0,
  width: 0,
  height: 0,
  flight: null,

  // The type of the topics' names. A small screen has room for only two lines of each.
  get type() {
    return Math.min(this.width, this.height) < 560 ? { size: 10, lines: 2 } : { size: 13, lines: 3 };
  },

  // The disc's radius in pixels, before it is magnified and after.
  get unit() {
    const margin = data.topics.length ? BAND + 8 + this.type.lines * (this.type.size + 2) : MARGIN;
    return Math.max(1, Math.min(this.width, this.height) / 2 - margin);
  },

  get radius() {
    return this.unit * this.zoom;
  },

  // The pixel at which the centre is drawn.
  get middle() {
    const { width, height, shiftX, shiftY, unit } = this;
    return [width / 2 + shiftX * unit, height / 2 + shiftY * unit];
  },

  get goal() {
    return this.flight?.to ?? this;
  },

  // Whether the picture bends the plane in a way that no grid or geodesic would survive.
  get isSpread() {
    return this.projection instanceof Spread || (this.fading > 0 && this.former instanceof Spread);
  },

  get isOverview() {
    return this.projection === OVERVIEW || (this.fading > 0 && this.former === OVERVIEW);
  },

  // A function from a distance and a direction, as `mobius` gives them, to pixels.
  lens() {
    const { projection, former, fading, radius, middle: [left, top] } = this;
    // The distance at the native projection's rim: no word is farther from the centre.
    const extent = reach + this.centre.r;
    return (distance, cos, sin, word) => {
      let { x, y } = projection.flatten(distance, cos, sin, word, extent);
      if (fading) {
        const old = former.flatten(distance, cos, sin, word, extent);
        [x, y] = [x + fading * (old.x - x), y + fading * (old.y - y)];
      }
      return { x: left + radius * x, y: top - radius * y };
    };
  },

  flyTo(goal) {
    const { centre, zoom, shiftX, shiftY } = this;
    const projection = this.fading > 0.5 ? this.former : this.projection;
    const from = { centre, projection, zoom, shiftX, shiftY };
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const start = still ? -Infinity : performance.now();
    this.flight = { from, to: { ...from, ...this.flight?.to, ...goal }, start };
  },

  advance(now) {
    if (!this.flight) return;
    const { from, to, start } = this.flight;
    const time = Math.max(0, (now - start) / FLIGHT_MILLISECONDS);
    if (time >= 1) return Object.assign(this, to, { flight: null, fading: 0 });
    const share = time * time * (3 - 2 * time);
    const length = distance(from.centre, to.centre);
    this.centre = between(from.centre, to.centre, length, share * length);
    [this.former, this.projection, this.fading] = [from.projection, to.projection, 1 - share];
    for (const key of ["zoom", "shiftX", "shiftY"]) {
      this[key] = from[key] + share * (to[key] - from[key]);
    }
  },

  // Stops a flight where it is, but for the projection, which must not stay half changed. A spread
  // holds only at its own word.
  halt() {
    const { projection, centre } = this.goal;
    if (projection instanceof Spread || projection === OVERVIEW) this.centre = centre;
    Object.assign(this, { projection, flight: null, fading: 0 });
  },

  // What is at the centre follows the pointer. A magnified or spread picture slides instead.
  pan(dx, dy) {
    this.halt();
    if (this.zoom > 1 || this.isSpread || this.isOverview) return this.slide(dx, dy);
    const scale = this.projection === POINCARE ? 2 : reach + this.centre.r;
    const length = (Math.hypot(dx, dy) / this.radius) * scale;
    const next = stepFrom(this.centre, Math.atan2(dy, -dx), length);
    this.centre = { ...next, r: Math.min(next.r, reach) };
  },

  // The pixel (x, y) stays where it is.
  magnify(factor, x = this.width / 2, y = this.height / 2) {
    this.halt();
    const zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
    const [[left, top], growth] = [this.middle, zoom / this.zoom - 1];
    this.zoom = zoom;
    this.slide((left - x) * growth, (top - y) * growth);
  },

  slide(dx, dy) {
    const [x, y] = [this.shiftX + dx / this.unit, this.shiftY + dy / this.unit];
    const limit = this.zoom * (this.isSpread ? 1 : 1 - 1 / this.zoom ** 2);
    const scale = Math.min(1, limit / (Math.hypot(x, y) || 1));
    [this.shiftX, this.shiftY] = [x * scale, y * scale];
  },
};
