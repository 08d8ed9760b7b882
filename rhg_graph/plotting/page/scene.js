// Draws the disc. While it moves, only the most prominent words, and few lines, are drawn.

import { camera } from "./camera.js";
import { colourOf, data, neighboursOf, pointOf, radii, reach, wordCount } from "./data.js";
import { canvas, circle, getComputedStyle, make, pen, requestAnimationFrame, trace } from "./dom.js";
import { geodesic, mobius, ORIGIN, point, TAU } from "./geometry.js";
import { drawLabels, LabelBoard, placeLabels } from "./labels.js";
import { POINCARE, Spread } from "./projections.js";
import { topics } from "./topics.js";

export const MOVING = { words: 12000, lines: 1200, labelTries: 600, roundFrom: 2.4, keepsLabels: true };
const AT_REST = { words: Infinity, lines: data.maxLines, labelTries: 6000, roundFrom: 1.2 };
const REST_MILLISECONDS = 120;
const SPOKES = 12;
const PICK_PIXELS = 14;

const still = make("canvas", {});
// A hierarchy shows its branches, and another graph its edges if they were asked for.
const lines =
  data.edges && !data.isHierarchy ? [data.sources, data.targets] : [data.children, data.parents];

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

  // What stands out is taken before whatever lies under or beside it.
  wordAt(x, y) {
    const nearest = (words) => {
      let [best, least] = [null, PICK_PIXELS ** 2];
      for (const word of words) {
        const gap = (this.x[word] - x) ** 2 + (this.y[word] - y) ** 2;
        if (gap < least) [best, least] = [word, gap];
      }
      return best;
    };
    const label = this.board.at(x, y);
    return label?.strong
      ? label.word
      : (nearest(this.marked) ?? label?.word ?? nearest(data.order));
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
    pen.globalAlpha = 1;
    pen.fillStyle = this.colour("paper");
    pen.fillRect(0, 0, camera.width + 1, camera.height + 1);
    if (camera.isSpread) {
      this.drawRings();
    } else {
      this.fillDisc(1);
      this.drawLines(Math.min(detail.lines, lines[0].length));
      this.drawGrid();
    }
    this.drawDots(words, detail.roundFrom);
    topics.draw(this);
    topics.typical.forEach((word) => this.drawMark(word, 3.5));
    this.selected.forEach((word) => this.drawStar(word));
    if (route) this.drawRoute(route);
    placeLabels(this, camera.isSpread ? this.closeBy(words) : words, detail);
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
    if (!camera.isSpread) return this.arc(pointOf(a), pointOf(b), steps);
    return [a, b].map((word) => ({ x: this.x[word], y: this.y[word] }));
  },

  // Those of `words` that are no farther than a neighbour is.
  closeBy(words) {
    return words.filter((word) => this.distances[word] <= (camera.projection.farthest ?? 0));
  },

  // A circle about the disc's own centre, in steps that shrink towards the side that is near.
  ring(r) {
    const { theta, offset } = camera.centre;
    const crowding = 1 + Math.min(r, camera.centre.r);
    return Array.from({ length: 241 }, (_, step) => {
      const turn = (Math.PI * Math.sinh(crowding * (step / 120 - 1))) / Math.sinh(crowding);
      const { distance, cos, sin } = this.seen(r, theta, offset + turn);
      return this.lens(distance, cos, sin);
    });
  },

  fillDisc(opacity) {
    pen.globalAlpha = opacity;
    pen.fillStyle = this.colour("disc");
    trace(this.ring(reach));
    pen.fill();
  },

  drawGrid() {
    pen.globalAlpha = 1;
    pen.strokeStyle = this.colour("line");
    pen.lineWidth = 1;
    trace(this.ring(reach));
    pen.stroke();
    if (camera.projection === POINCARE && !camera.fading) {
      const { x, y } = this.lens(0, 1, 0);
      circle(x, y, camera.radius);
      pen.stroke();
    }
    pen.globalAlpha = 0.6;
    const step = data.ringStep * data.zeta;
    for (let r = step; r < reach; r += step) {
      trace(this.ring(r));
      pen.stroke();
    }
    const even = Array.from({ length: SPOKES }, (_, spoke) => (spoke * TAU) / SPOKES);
    for (const theta of data.topics.length ? data.topics.map(({ start }) => start) : even) {
      trace(this.arc(ORIGIN, point(reach, theta), 48));
      pen.stroke();
    }
  },

  // Circles at round distances from the word of a spread.
  drawRings() {
    const { projection, radius, width, height, shiftX, shiftY } = camera;
    if (!(projection instanceof Spread)) return;
    const [x, y] = [width / 2 + shiftX, height / 2 + shiftY];
    Object.assign(pen, {
      strokeStyle: this.colour("line"),
      fillStyle: this.colour("disc"),
      lineWidth: 1,
    });
    pen.globalAlpha = 1 - camera.fading;
    circle(x, y, radius);
    pen.fill();
    pen.stroke();
    for (let d = 0; d <= projection.farthest; d += projection.ringStep * data.zeta) {
      circle(x, y, radius * projection.share(d));
      pen.stroke();
    }
  },

  // A line has the colour of its outer end, so that a hub's lines show whom they reach.
  drawLines(count) {
    const crowd = Math.sqrt(Math.min(lines[0].length, data.maxLines));
    pen.globalAlpha = Math.min(0.7, 40 / crowd);
    pen.lineWidth = Math.min(1, Math.max(0.4, 20 / crowd));
    for (let line = 0; line < count; line++) {
      const [a, b] = [lines[0][line], lines[1][line]];
      pen.strokeStyle = colourOf(radii[a] >= radii[b] ? a : b);
      trace(this.link(a, b, line < MOVING.lines ? 24 : 16));
      pen.stroke();
    }
    // Geodesics run in bundles, which must stay paler than the dots on them.
    if (count) this.fillDisc(this.marked.length ? 0.7 : 0.45);
  },

  drawDots(words, roundFrom) {
    const size = Math.min(3, (12 * Math.sqrt(camera.radius / 380)) / wordCount ** 0.27);
    const groups = data.colours.map((colour) => ({ colour, group: [] }));
    for (const word of words) groups[data.shades[word]].group.push(word);
    pen.globalAlpha = camera.isSpread ? 0.25 : this.marked.length ? 0.5 : 0.75;
    // Greys go underneath.
    for (const { colour, group } of [...groups.splice(data.firstGrey), ...groups]) {
      pen.fillStyle = colour;
      for (const word of group) {
        const [x, y] = [this.x[word], this.y[word]];
        if (x < -9 || y < -9 || x > camera.width + 9 || y > camera.height + 9) continue;
        const nearness = 1 / (1 + this.distances[word] ** 2);
        const radius = size * (1 + 1.4 * data.prominence[word]) + 1.5 * nearness;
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
    pen.globalAlpha = 0.85;
    pen.lineWidth = 1.3;
    pen.strokeStyle = colourOf(word);
    for (const other of neighboursOf(word)) {
      trace(this.link(word, other, 64));
      pen.stroke();
    }
    for (const other of neighboursOf(word)) this.drawMark(other, 4.5);
    this.drawMark(word, 6.5);
  },

  drawMark(word, radius) {
    Object.assign(pen, { globalAlpha: 1, lineWidth: 1.3, strokeStyle: this.colour("ink") });
    pen.fillStyle = colourOf(word);
    circle(this.x[word], this.y[word], radius);
    pen.fill();
    pen.stroke();
  },

  // The hops are numbered. A shorter path is dashed, and a route that fails ends in red.
  drawRoute({ hops, target, arrived, better }) {
    const [ink, paper, alarm] = ["ink", "paper", "alarm"].map(this.colour);
    const along = (path, colour, width, dashes = []) => {
      Object.assign(pen, { strokeStyle: colour, lineWidth: width }).setLineDash(dashes);
      trace(path.slice(1).flatMap((word, hop) => this.link(path[hop], word, 64)));
      pen.stroke();
      pen.setLineDash([]);
    };
    const badge = (word, radius, fill, rim, text = "") => {
      circle(this.x[word], this.y[word], radius);
      Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: 1.5 }).fill();
      pen.stroke();
      pen.fillStyle = rim;
      pen.fillText(text, this.x[word], this.y[word] + 0.5);
    };
    pen.save();
    Object.assign(pen, {
      globalAlpha: 1,
      lineJoin: "round",
      font: "600 11px system-ui, sans-serif",
    });
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    along(better, paper, 4);
    along(hops, paper, 5);
    along(better, ink, 1.4, [5, 4]);
    along(hops, ink, 2.4);
    for (const word of better) badge(word, 4, paper, ink);
    if (!arrived) badge(target, 8.5, paper, alarm, "×");
    hops.forEach((word, hop) => {
      badge(word, 8.5, !arrived && hop === hops.length - 1 ? alarm : ink, paper, hop);
    });
    pen.restore();
  },
};

