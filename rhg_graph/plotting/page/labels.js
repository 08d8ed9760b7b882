// Labels on the canvas. Space is handed out in small cells, so no two labels meet.

import { camera } from "./camera.js";
import { colourOf, data, names, wordCount } from "./data.js";
import { canvas, document } from "./dom.js";
import { clamp } from "./geometry.js";
import { circle, fill, font, pen, stroke, trace, write } from "./pen.js";
import { topics } from "./topics.js";

const CELL = 4;
const LONGEST_LABEL = 48;
const NARROW_CANVAS = 600;
const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1]];
const COMPASS = [...SIDES, [0.8, -0.8], [-0.8, -0.8], [0.8, 0.8], [-0.8, 0.8]];

const textWidths = new Map();

export class LabelBoard {
  constructor(width, height) {
    this.columns = Math.floor(width / CELL);
    this.rows = Math.floor(height / CELL);
    this.taken = new Uint8Array(this.columns * this.rows);
    this.labels = [];
  }

  // Whether a label lies on this pixel, or it is off the canvas.
  covers(x, y) {
    const [column, row] = [Math.floor(x / CELL), Math.floor(y / CELL)];
    const inside = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    return !inside || this.taken[row * this.columns + column] === 1;
  }

  block(x, y) {
    if (!this.covers(x, y)) this.taken[Math.floor(y / CELL) * this.columns + Math.floor(x / CELL)] = 1;
  }

  // Puts `label` (which has a width and height) beside (x, y), at the first of `gaps` with room.
  place(label, x, y, gaps, margin) {
    const { width, height } = label;
    for (const gap of gaps) {
      for (const [dx, dy] of gap === gaps[0] ? SIDES : COMPASS) {
        const left = x + dx * (gap + width / 2) - width / 2;
        const top = y + dy * (gap + height / 2) - height / 2;
        if (this.claim(left - margin, top - margin, width + 2 * margin, height + 2 * margin)) {
          this.labels.push({ ...label, left, top, distant: gap !== gaps[0] });
          return true;
        }
      }
    }
    return false;
  }

  // Puts `label` in the free space nearest to (x, y), however far that is.
  placeAnywhere(label, x, y) {
    const { width, height } = label;
    let [best, least] = [null, Infinity];
    for (let top = 0; top < this.rows * CELL; top += CELL) {
      for (let left = 0; left < this.columns * CELL; left += CELL) {
        const away = (left + width / 2 - x) ** 2 + (top + height / 2 - y) ** 2;
        if (away < least && this.isFree(left, top, width, height)) [best, least] = [{ left, top }, away];
      }
    }
    if (!best) return false;
    this.labels.push({ ...label, ...best, distant: true });
    return this.claim(best.left, best.top, width, height);
  }

  at(x, y) {
    return this.labels.find(
      ({ left, top, width, height }) =>
        x >= left && x <= left + width && y >= top && y <= top + height,
    );
  }

  isFree(x, y, width, height) {
    const [left, top, right, bottom] = cellsOf(x, y, width, height);
    if (left < 0 || top < 0 || right > this.columns || bottom > this.rows) return false;
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        if (this.taken[row * this.columns + column]) return false;
      }
    }
    return true;
  }

  claim(x, y, width, height) {
    if (!this.isFree(x, y, width, height)) return false;
    const [left, top, right, bottom] = cellsOf(x, y, width, height);
    for (let row = top; row < bottom; row++) {
      this.taken.fill(1, row * this.columns + left, row * this.columns + right);
    }
    return true;
  }
}

function cellsOf(x, y, width, height) {
  const { floor, ceil } = Math;
  return [floor(x / CELL), floor(y / CELL), ceil((x + width) / CELL), ceil((y + height) / CELL)];
}

export function placeLabels(scene, words, detail, drawOthers) {
  // Labels that are up stay up during a move, or they would flicker.
  const kept = detail.keepsLabels ? scene.board.labels.map((label) => label.word) : [];
  kept.forEach((word) => scene.locate(word));
  const board = (scene.board = new LabelBoard(camera.width, camera.height));
  const named = new Set();
  const name = (word, size, strong, gaps, margin) => {
    if (named.has(word)) return;
    const label = measure(word, size, strong);
    const [x, y] = [scene.x[word], scene.y[word]];
    const mustShow = strong && x >= 0 && x <= camera.width && y >= 0 && y <= camera.height;
    if (board.place(label, x, y, gaps, margin) || (mustShow && board.placeAnywhere(label, x, y))) {
      named.add(word);
    }
  };
  const frame = canvas.getBoundingClientRect();
  for (const buttons of document.querySelectorAll("nav span")) {
    const { left, top, width, height } = buttons.getBoundingClientRect();
    board.claim(left - frame.left, top - frame.top, width, height);
  }
  for (const { x, y, turn, across, up } of topics.boxes) {
    for (let along = -across; along <= across; along += CELL) {
      for (let rise = -up; rise <= up; rise += CELL) {
        const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
        board.block(x + along * cos - rise * sin, y + along * sin + rise * cos);
      }
    }
  }
  for (const word of scene.marked) board.claim(scene.x[word] - 2, scene.y[word] - 2, 4, 4);
  const gaps = [scene.route ? 13 : 9, 18, 30, 44, 60, 80];
  const chief = scene.route ? [scene.route.start, scene.route.target] : scene.selected;
  for (const word of chief) name(word, drawOthers ? 13 : 17, true, gaps, 0);
  // In the overview, a node's nearest lie too close to be named beside it. Its card lists them.
  for (const word of drawOthers ? [] : scene.marked) name(word, 13, true, gaps, 0);
  drawOthers?.(scene);
  // A route, or a word's neighbours, must stand out from the other names.
  const isFocused = scene.route || camera.isSpread || topics.open !== null;
  const limit = named.size + (isFocused ? Math.min(data.labels, camera.unit / 12) : data.labels);
  const margin = wordCount <= data.labels ? 0 : isFocused ? 9 : 5;
  let tries = detail.labelTries;
  for (const queue of [kept, words]) {
    for (const word of queue) {
      if (named.size >= limit || !tries) return;
      if (board.covers(scene.x[word], scene.y[word])) continue;
      name(word, 12, false, [5], margin);
      tries--;
    }
  }
}

// A name that must be shown is broken into lines, so that a dozen long ones fit on a phone.
function measure(word, size, strong) {
  const widest = strong ? (camera.width / 4) * (size / 13) : Infinity;
  const letters = [...names[word]];
  if (letters.length > LONGEST_LABEL) letters.splice(LONGEST_LABEL - 1, Infinity, "…");
  const text = letters.join("");
  const isTight = camera.width < NARROW_CANVAS && widthOf(text, font(size, strong)) > widest;
  if (isTight) size = Math.round(0.8 * size);
  const [type, lines] = [font(size, strong), []];
  for (const part of strong ? text.split(" ") : [text]) {
    const longer = `${lines.at(-1)} ${part}`;
    if (lines.length && widthOf(longer, type) <= widest) lines[lines.length - 1] = longer;
    else lines.push(part);
  }
  const width = Math.max(...lines.map((line) => widthOf(line, type))) + 2;
  return { word, text, lines, type, strong, width, height: lines.length * (size + 2) };
}

function widthOf(text, font) {
  if (!textWidths.has(font + text)) {
    pen.font = font;
    textWidths.set(font + text, pen.measureText(text).width);
  }
  return textWidths.get(font + text);
}

export function drawLabels(scene) {
  const [ink, muted, disc] = ["ink", "muted", "disc"].map(scene.colour);
  for (const label of scene.board.labels) {
    const { word, lines, type, strong, distant, left, top, width, height } = label;
    const dot = { x: scene.x[word], y: scene.y[word] };
    if (distant) {
      trace([dot, { x: clamp(dot.x, left, left + width), y: clamp(dot.y, top, top + height) }]);
      stroke(muted, 0.7);
    }
    Object.assign(pen, { globalAlpha: 0.7, fillStyle: disc }).fillRect(left, top, width, height);
    pen.globalAlpha = 1;
    const colour = strong || !scene.marked.length ? ink : muted;
    lines.forEach((line, row) => {
      const y = top + ((row + 0.5) * height) / lines.length;
      write(line, left + 1, y, type, colour, { textAlign: "left" });
    });
    if (strong) continue;
    // A colour that the legend explains must stay in sight.
    circle(dot.x, dot.y, data.values ? 2.5 : 1.5);
    fill(data.values ? colourOf(word) : colour);
    if (data.values) stroke(muted, 0.7);
  }
}
