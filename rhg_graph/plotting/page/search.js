// Finds words by their keys and labels.

import { data, names } from "./data.js";

const fold = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").replaceAll("_", " ");

const spellings = data.names ? [data.words, names] : [data.words];
let folded = null;

// Words by how well they fit: as typed, then equal but for capitals and accents, then starting with
// it, then holding it, then holding its words in any order.
function byFit(typed) {
  folded ??= spellings.map((texts) => texts.map(fold));
  const key = fold(typed);
  const parts = key.split(/[\s,]+/);
  const ranks = [[], [], [], [], []];
  for (const word of data.order) {
    const texts = folded.map((each) => each[word]);
    if (!parts.every((part) => texts.some((text) => text.includes(part)))) continue;
    const fit = (text, kind) => {
      if (text === key) return spellings[kind][word] === typed ? 0 : 1;
      return text.startsWith(key) ? 2 : text.includes(key) ? 3 : 4;
    };
    ranks[Math.min(...texts.map(fit))].push(word);
  }
  return ranks;
}

export const ranked = (typed) => byFit(typed).flat();

// The word that a link means.
export function linked(typed) {
  const word = data.words.indexOf(typed);
  return word >= 0 ? word : byFit(typed).slice(0, 2).flat()[0];
}
