// Draws the disc. While it moves, only the most prominent words, and few lines, are drawn.

import { camera } from "./camera.js";
import { colourOf, data, hidden, neighboursOf, pointOf, radii, reach, wordCount } from "./data.js";
import { canvas, getComputedStyle, make, requestAnimationFrame } from "./dom.js";
import { geodesic, mobius, ORIGIN, point, TAU } from "./geometry.js";
import { drawLabels, LabelBoard, placeLabels } from "./labels.js";
import { drawMarks, namesNodes } from "./overview.js";
import { circle, fill, font, pen, stroke, trace, write } from "./pen.js";
import { POINCARE, Spread } from "./projections.js";
import { topics } from "./topics.js";

export const MOVING = { words: 12000, lines: 1200, labelTries: 600, roundFrom: 2.4, keepsLabels: true };
const AT_REST = { words: Infinity, lines: Infinity, labelTries: 6000, roundFrom: 1.2 };
const REST_MILLISECONDS = 120;
const SPOKES = 12;
// Enough to find the sliver, of the angle exp(−r), at r = 300.
const MOST_HALVINGS = 450;
// A click is on a dot, or near one, within so many pixels.
const [ON_PIXELS, NEAR_PIXELS] = [4, 14];

const still = make("canvas", {});

export const scene = {
  selected: [],
  route: null,
  // The words that stand out: those selected and their neighbours, a route's, or a topic's.
  marked: [],
  hovered: null,
  // Where each word was last drawn, and its distance from the centre.
  x: new Float64Array(wordCount),
  y: new Float64Array(wordCount),
  distances: new Float64Array(wordCount),
  board: new LabelBoard(0, 0),
  frame: 0,
  restTimer: 0,
  moving: false,

  redraw({ moving = false } = {}) {
    this.moving ||= moving;
    canvas.setAttribute("aria-busy", "true");
    clearTimeout(this.restTimer);
    this.frame ||= requestAnimationFrame((now) => {
      camera.advance(now);
      const moving = this.moving || camera.flight !== null;
      [this.frame, this.moving] = [0, false];
      this.draw(moving ? MOVING : AT_REST);
      if (camera.flight) this.redraw();
      else if (moving) this.restTimer = setTimeout(() => this.redraw(), REST_MILLISECONDS);
      else this.rest();
    });
  },

  // The picture is kept, so that hovering costs the same however many words there are.
  rest() {
    [still.width, still.height] = [canvas.width, canvas.height];
    still.getContext("2d").drawImage(canvas, 0, 0);
    canvas.setAttribute("aria-busy", "false");
    this.drawHover();
  },

  drawHover() {
    if (canvas.getAttribute("aria-busy") === "true") return;
    pen.globalAlpha = 1;
    pen.drawImage(still, 0, 0, still.width / this.density, still.height / this.density);
    if (this.hovered !== null) this.drawStar(this.hovered);
  },

  // A named dot takes a click on it. Otherwise, what stands out is taken before what lies beside it.
  wordAt(x, y) {
    const nearest = (words, pixels = NEAR_PIXELS) => {
      let [best, least] = [null, pixels ** 2];
      for (const word of words) {
        const gap = (this.x[word] - x) ** 2 + (this.y[word] - y) ** 2;
        if (gap < least && !hidden[word]) [best, least] = [word, gap];
      }
      return best;
    };
    const label = this.board.at(x, y);
    const named = [...this.marked, ...this.board.labels.map(({ word }) => word)];
    const exact = nearest(named, ON_PIXELS) ?? (label?.strong ? label.word : null);
    return exact ?? nearest(this.marked) ?? label?.word ?? nearest(data.order);
  },

  shows(word) {
    return this.x[word] >= 0 && this.x[word] <= camera.width && this.y[word] >= 0 && this.y[word] <= camera.height;
  },

  draw(detail) {
    const style = getComputedStyle(canvas);
    this.colour = (name) => style.getPropertyValue(`--${name}`);
    this.seen = mobius(camera.centre);
    this.lens = camera.lens();
    const words = data.order.subarray(0, Math.min(detail.words, wordCount));
    const { selected, route } = this;
    this.marked = route
      ? [...route.hops, route.target, ...route.better]
      : [...selected, ...selected.flatMap((word) => [...neighboursOf(word)]), ...topics.typical];
    for (const group of [words, this.marked]) group.forEach((word) => this.locate(word));

    this.density = globalThis.devicePixelRatio;
    pen.setTransform(this.density, 0, 0, this.density, 0, 0);
    Object.assign(pen, { globalAlpha: 1, fillStyle: this.colour("paper") }).fillRect(0, 0, camera.width + 1, camera.height + 1);
    if (camera.isSpread) {
      this.drawRings();
    } else {
      this.fillDisc(1);
      this.drawLines(Math.min(detail.lines, data.lineStarts.length));
      this.drawGrid();
    }
    this.drawDots(words, detail.roundFrom);
    topics.draw(this);
    topics.typical.forEach((word) => this.drawMark(word, 3.5));
    this.selected.forEach((word) => this.drawStar(word));
    if (route) this.drawRoute(route);
    // A spread names only those that are no farther than a neighbour is.
    const isClose = (word) => this.distances[word] <= (camera.projection.farthest ?? 0);
    if (camera.isOverview) {
      const named = namesNodes() ? words.filter((word) => !hidden[word] && this.shows(word)) : [];
      placeLabels(this, named, { ...detail, keepsLabels: detail.keepsLabels && namesNodes() }, drawMarks);
    } else {
      placeLabels(this, camera.isSpread ? words.filter(isClose) : words, detail);
    }
    drawLabels(this);
  },

  locate(word) {
    const { distance, cos, sin } = this.seen(radii[word], data.theta[word]);
    const { x, y } = this.lens(distance, cos, sin, word);
    this.x[word] = x;
    this.y[word] = y;
    this.distances[word] = distance;
  },

  // Pixels along the geodesic. It is found after the Möbius map, where its bend is known.
  arc(a, b, steps) {
    const ends = [a, b].map(({ r, theta }) => {
      const { distance, cos, sin } = this.seen(r, theta);
      return point(distance, Math.atan2(sin, cos));
    });
    return geodesic(...ends, steps).map(({ r, theta, offset }) =>
      this.lens(r, Math.cos(theta + offset), Math.sin(theta + offset)),
    );
  },

  link(a, b, steps) {
    if (!camera.isSpread && !camera.isOverview) return this.arc(pointOf(a), pointOf(b), steps);
    return [a, b].map((word) => ({ x: this.x[word], y: this.y[word] }));
  },

  pixel(r, theta, offset) {
    const { distance, cos, sin } = this.seen(r, theta, offset);
    return this.lens(distance, cos, sin);
  },

  // Pixels round the disc's own centre, from the angle `theta + from` to `theta + to`. Seen from
  // near a ring, a sliver of it fills most of the view, so steps are halved as needed.
  ring(r, theta = camera.centre.theta + camera.centre.offset, from = -Math.PI, to = Math.PI) {
    const pixels = [this.pixel(r, theta, from)];
    const reachTo = (from, to, end, halvings) => {
      const [last, middle] = [pixels.at(-1), (from + to) / 2];
      const gap = Math.hypot(end.x - last.x, end.y - last.y);
      // A shorter chord strays from its circle by less than a pixel.
      const isLong = to - from > 0.05 || gap > Math.sqrt(camera.radius);
      if (!isLong || !halvings) return pixels.push(end);
      reachTo(from, middle, this.pixel(r, theta, middle), halvings - 1);
      reachTo(middle, to, end, halvings - 1);
    };
    reachTo(from, to, this.pixel(r, theta, to), MOST_HALVINGS);
    return pixels;
  },

  fillDisc(opacity) {
    trace(this.ring(reach));
    fill(this.colour("disc"), opacity);
  },

  drawGrid() {
    const [colour, step] = [this.colour("line"), data.ringStep * data.zeta];
    trace(this.ring(reach));
    stroke(colour);
    if (camera.projection === POINCARE && !camera.fading) {
      circle(...camera.middle, camera.radius);
      stroke(colour);
    }
    for (let r = step; r < reach && !camera.isOverview; r += step) {
      trace(this.ring(r));
      stroke(colour, 1, 0.6);
    }
    const even = Array.from({ length: SPOKES }, (_, spoke) => (spoke * TAU) / SPOKES);
    for (const theta of topics.haveSectors ? data.topics.map(({ start }) => start) : even) {
      const inmost = camera.isOverview ? point(data.overview.inmost * reach, theta) : ORIGIN;
      trace(this.arc(inmost, point(reach, theta), 48));
      stroke(colour, 1, 0.6);
    }
  },

  // Circles at round distances from the word of a spread.
  drawRings() {
    const { projection, radius, middle, fading } = camera;
    if (!(projection instanceof Spread)) return;
    circle(...middle, radius);
    fill(this.colour("disc"), 1 - fading);
    stroke(this.colour("line"), 1, 1 - fading);
    for (let d = 0; d <= projection.farthest; d += projection.ringStep * data.zeta) {
      circle(...middle, radius * projection.share(d));
      pen.stroke();
    }
  },

  // A line has the colour of its outer end, so that a hub's lines show whom they reach.
  drawLines(count) {
    const crowd = Math.sqrt(data.lineStarts.length);
    const [width, opacity] = [Math.min(1, Math.max(0.4, 20 / crowd)), Math.min(0.7, 40 / crowd)];
    for (let line = 0; line < count; line++) {
      const [a, b] = [data.lineStarts[line], data.lineEnds[line]];
      trace(this.link(a, b, line < MOVING.lines ? 24 : 16));
      stroke(colourOf(radii[a] >= radii[b] ? a : b), width, opacity);
    }
    // Geodesics run in bundles, which must stay paler than the dots on them.
    if (count) this.fillDisc(this.marked.length ? 0.7 : 0.45);
  },

  drawDots(words, roundFrom) {
    const size = Math.min(3, (12 * Math.sqrt(camera.radius / 380)) / wordCount ** 0.27);
    const groups = data.colours.map((colour) => ({ colour, group: [] }));
    const faded = { colour: this.colour("line"), group: [] };
    for (const word of words) (hidden[word] ? faded : groups[data.shades[word]]).group.push(word);
    pen.globalAlpha = camera.isSpread ? 0.25 : this.marked.length ? 0.5 : 0.75;
    // Greys go underneath.
    for (const { colour, group } of [faded, ...groups.splice(data.firstGrey), ...groups]) {
      pen.fillStyle = colour;
      for (const word of group) {
        const [x, y] = [this.x[word], this.y[word]];
        if (!(x > -9 && y > -9 && x < camera.width + 9 && y < camera.height + 9)) continue;
        const nearness = 1 / (1 + this.distances[word] ** 2);
        const radius = size * (data.overview ? 1.5 : 1 + 1.4 * data.prominence[word]) + 1.5 * nearness;
        // A square this small looks round, and is drawn several times faster.
        if (radius < roundFrom) {
          pen.fillRect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
        } else {
          circle(x, y, radius);
          pen.fill();
        }
      }
    }
  },

  drawStar(word) {
    for (const other of neighboursOf(word)) {
      trace(this.link(word, other, 64));
      stroke(colourOf(word), 1.3, 0.85);
    }
    for (const other of neighboursOf(word)) this.drawMark(other, 4.5);
    this.drawMark(word, 6.5);
  },

  drawMark(word, radius, inside = colourOf(word), rim = this.colour("ink"), text = "") {
    circle(this.x[word], this.y[word], radius);
    fill(inside);
    stroke(rim, 1.3);
    write(text, this.x[word], this.y[word] + 0.5, font(11, true), rim);
  },

  // The hops are numbered. A shorter path is dashed, and a route that fails ends in red.
  drawRoute({ hops, target, arrived, better }) {
    const [ink, paper, alarm] = ["ink", "paper", "alarm"].map(this.colour);
    const along = (path, colour, width, dashes = []) => {
      trace(path.slice(1).flatMap((word, hop) => this.link(path[hop], word, 64)));
      Object.assign(pen, { lineJoin: "round" }).setLineDash(dashes);
      stroke(colour, width);
    };
    along(better, paper, 4);
    along(hops, paper, 5);
    along(better, ink, 1.4, [5, 4]);
    along(hops, ink, 2.4);
    for (const word of better) this.drawMark(word, 4, paper, ink);
    if (!arrived) this.drawMark(target, 8.5, paper, alarm, "×");
    hops.forEach((word, hop) => {
      this.drawMark(word, 8.5, !arrived && hop === hops.length - 1 ? alarm : ink, paper, hop);
    });
  },
};
