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

let foldedTexts = null;

// After the names that fit come the documents whose text holds every typed word.
export function ranked(typed) {
  const named = byFit(typed).flat();
  if (!data.overview?.texts) return named;
  foldedTexts ??= data.overview.texts.map(fold);
  const parts = fold(typed).split(/[\s,]+/);
  const holding = data.order.filter((word) => parts.every((part) => foldedTexts[word].includes(part)));
  return [...new Set([...named, ...holding])];
}

// The word that a link means.
export function linked(typed) {
  const word = data.words.indexOf(typed);
  return word >= 0 ? word : byFit(typed).slice(0, 2).flat()[0];
}
