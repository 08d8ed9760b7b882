// What disc_page.py packed. Radii are scaled by ζ here, so that the curvature is −1.

import { element } from "./dom.js";
import { point } from "./geometry.js";

export const data = JSON.parse(element("data").textContent);
for (const [Type, keys] of [
  [Float64Array, ["r", "theta", "ballRadii", "directions"]],
  [Float32Array, ["prominence", "weights"]],
  [Uint32Array, ["degrees", "order", "starts", "neighbours", "children", "parents"]],
  [data.words.length > 2 ** 16 ? Uint32Array : Uint16Array, ["sources", "targets"]],
  [Uint8Array, ["shades"]],
]) {
  for (const key of keys) {
    const text = atob(data[key]);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    data[key] = new Type(bytes.buffer);
  }
}

export const wordCount = data.words.length;
export const names = data.names ?? data.words;
export const radii = data.r.map((r) => r * data.zeta);
export const reach = radii.reduce((a, b) => Math.max(a, b)) || 1;

export const pointOf = (word) => point(radii[word], data.theta[word]);
export const neighboursOf = (word) => data.neighbours.subarray(data.starts[word], data.starts[word + 1]);
export const colourOf = (word) => data.colours[data.shades[word]];
