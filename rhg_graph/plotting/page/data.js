// What disc_page.py packed. Radii are scaled by ζ here, so that the curvature is −1.

import { element } from "./dom.js";
import { point } from "./geometry.js";

export const data = JSON.parse(element("data").textContent);
for (const [key, [type, base64]] of Object.entries(data.arrays)) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  data[key] = new globalThis[`${type}Array`](bytes.buffer);
}

export const wordCount = data.words.length;
export const isHierarchy = data.kind.name === "hierarchy";
export const names = data.names ?? data.words;
export const radii = data.r.map((r) => r * data.zeta);
export const reach = radii.reduce((a, b) => Math.max(a, b)) || 1;

// Nodes that a filter or a search has faded.
export const hidden = new Uint8Array(wordCount);

export const pointOf = (word) => point(radii[word], data.theta[word]);
// A word's card lists these, and the disc shows the first of them.
export const listed = (word, of = data.neighbours) =>
  of.subarray(data.starts[word], data.starts[word + 1]);
export const neighboursOf = (word) => listed(word).subarray(0, data.mostShown);
export const colourOf = (word) => data.colours[data.shades[word]];
