// The overview of documents or vectors: its words, and the controls that colour and filter it.

import { camera } from "./camera.js";
import { data, hidden, wordCount } from "./data.js";
import { element, make } from "./dom.js";
import { font, pen, write } from "./pen.js";

// Subtopics are named from this magnification on, and single nodes from the next.
const [SUBTOPICS_FROM, NODES_FROM] = [1.4, 6];
const { fields = [], subtopics = [], generalWords = [] } = data.overview ?? {};

export const namesNodes = () => camera.zoom >= NODES_FROM || wordCount <= 40;

export const fieldsOf = (word) =>
  fields.flatMap(({ name, values, codes }) =>
    values[codes[word]] === null ? [] : [`${name}: ${values[codes[word]]}`]);

// Writes whichever marks find room on the board, the first ones first.
export function drawMarks(scene) {
  const [[left, top], { radius, zoom }] = [camera.middle, camera];
  const draw = (marks, type, colour, backing) => {
    pen.font = type;
    for (const { text, x, y } of marks) {
      const [width, height] = [pen.measureText(text).width + 8, 17];
      const box = [left + radius * x - width / 2, top - radius * y - height / 2, width, height];
      if (!scene.board.claim(...box)) continue;
      Object.assign(pen, { globalAlpha: backing, fillStyle: scene.colour("disc") }).fillRect(...box);
      pen.globalAlpha = 1;
      write(text, box[0] + width / 2, box[1] + height / 2, type, scene.colour(colour));
    }
  };
  draw(generalWords, font(camera.type.size - 1), "muted", 0);
  if (zoom >= SUBTOPICS_FROM) draw(subtopics, font(12, true), "ink", 0.8);
}

let matching = null;
let onChange = () => {};

// Shows only these nodes, or all if null, among those that have the chosen value.
export function showOnly(words) {
  if (!data.overview) return;
  matching = words;
  const field = fields[element("field").value];
  const code = field && element("value").value !== "" ? Number(element("value").value) : null;
  hidden.fill(words ? 1 : 0);
  for (const word of words ?? []) hidden[word] = 0;
  if (code !== null) field.codes.forEach((own, word) => (hidden[word] ||= Number(own !== code)));
  const shown = hidden.reduce((count, each) => count + 1 - each, 0);
  element("shown").textContent =
    shown < wordCount ? `${shown.toLocaleString("en")} of ${wordCount.toLocaleString("en")} stand out.` : "";
  onChange();
}

const byTopic = { colours: data.colours, shades: data.shades, firstGrey: data.firstGrey };

function colourBy() {
  const field = fields[element("field").value];
  const shades = field && Uint16Array.from(field.codes, (code) => field.shades[code]);
  Object.assign(data, field ? { colours: field.colours, shades, firstGrey: field.firstGrey } : byTopic);
  const options = (field?.values ?? []).map((text, value) => make("option", { value }, text ?? "no value"));
  element("value").replaceChildren(make("option", { value: "" }, "all"), ...options);
  element("value").parentNode.hidden = !field;
  element("key").replaceChildren(...(field?.legend ?? []).map(({ text, shade }) => {
    const swatch = make("i", {});
    swatch.style.background = field.colours[shade];
    return make("li", {}, swatch, make("bdi", {}, text));
  }));
  showOnly(matching);
}

export function startControls(redraw) {
  if (!data.overview) return;
  onChange = redraw;
  element("field").onchange = colourBy;
  element("value").onchange = () => showOnly(matching);
  colourBy();
}
