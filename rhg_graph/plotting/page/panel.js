// The cards of a word and of a route, and the tooltip. Names enter the page only as text.

import { camera } from "./camera.js";
import { data, isHierarchy, listed, names } from "./data.js";
import { canvas, document, element, make } from "./dom.js";
import { fieldsOf } from "./overview.js";
import { PROJECTIONS, Spread } from "./projections.js";
import { trueDistance } from "./routes.js";
import { scene } from "./scene.js";
import { topics } from "./topics.js";

const tip = element("tip");

const grouped = (count) => count.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${grouped(count)} ${count === 1 ? one : many}`;

const hasTwoRadii = data.rOut?.some((r, word) => r !== data.rIn[word]);

function facts(word) {
  const place = data.ball
    ? `r ${data.ball.r[word].toFixed(3)} in the ball`
    : `r ${data.r[word].toFixed(3)} · θ ${data.theta[word].toFixed(3)}`;
  const count = data.counts ? ` · count ${grouped(data.counts[word])}` : "";
  return [
    names[word] !== data.words[word] && data.words[word],
    data.values && `${data.attribute}: ${data.values[word] ?? "no value"}`,
    topics.of(word) && `topic: ${topics.of(word).name}`,
    ...fieldsOf(word),
    !data.overview && place,
    hasTwoRadii && `r out ${data.rOut[word].toFixed(3)} · r in ${data.rIn[word].toFixed(3)}`,
    data.isDirected
      ? `${counted(data.linksOut[word], "link")} out · ${grouped(data.linksIn[word])} in`
      : !data.overview && `degree ${grouped(data.degrees[word])}${count}`,
  ].filter(Boolean);
}

export function notify(text) {
  element("notice").textContent = text;
  element("notice").hidden = !text;
}

export function showProjection() {
  const { projection } = camera.goal;
  for (const name of PROJECTIONS)
    element(name).setAttribute("aria-pressed", name === projection.name);
  element("spread").disabled = !scene.selected.length;
  element("spread-note").hidden = !(projection instanceof Spread);
  element("ring-step").textContent = projection.ringStep ?? "";
}

// Each row is a word, which leads to its own card, and then its cells.
function fillTable(id, rows) {
  element(id).replaceChildren();
  for (const [value, ...cells] of rows) {
    const title = data.words[value];
    const button = make("button", { dir: "auto", title, name: "word", value }, names[value]);
    element(id).append(make("tr", {}, ...[button, ...cells].map((cell) => make("td", {}, cell))));
  }
}

function weightText(weight) {
  const size = Math.abs(weight);
  if (Number.isInteger(weight) && size < 1e6 && !data.counts) return grouped(weight);
  return size && (size < 0.1 || size >= 1e6) ? weight.toPrecision(2) : weight.toFixed(2);
}

// What a word's card lists, such as "12 of 18 neighbours" or "1 parent, 23 children".
function tally(word, weights) {
  const part = weights.length < data.degrees[word] ? `${weights.length} of ` : "";
  if (!isHierarchy) return part + counted(data.degrees[word], "neighbour");
  const parents = weights.filter((weight) => weight > 0).length;
  return `${counted(parents, "parent")}, ${counted(weights.length - parents, "child", "children")}`;
}

const isUnweighted = !data.counts && data.weights.every((weight) => weight === 1);

// A directed network's card has a column for the link out to a neighbour, and one for the link in.
const linkText = (weight) => (Number.isNaN(weight) ? "–" : isUnweighted ? "yes" : weightText(weight));

export function showCard(word) {
  const hadFocus = element("side").contains(document.activeElement);
  element("card").hidden = word === undefined;
  element("side").scrollTop = 0;
  if (word === undefined) return;
  const weights = listed(word, data.weights);
  const [title, strength] = isHierarchy
    ? [data.kind.edge, (rank) => (weights[rank] > 0 ? "parent" : "child")]
    : isUnweighted
      ? ["degree", (_, other) => grouped(data.degrees[other])]
      : [data.kind.weight, (rank) => weightText(weights[rank])];
  element("word").textContent = names[word];
  element("facts").replaceChildren(...facts(word).map((fact) => make("span", {}, fact)));
  element("text").textContent = data.overview?.texts?.[word] ?? "";
  element("tally").textContent = tally(word, weights);
  element("weight").textContent = data.isDirected ? "out" : title;
  const rows = Array.from(listed(word), (other, rank) => {
    const at = data.starts[word] + rank;
    if (data.isDirected) return [other, linkText(data.weightsOut[at]), linkText(data.weightsIn[at])];
    const length = data.ball?.distances[at] ?? trueDistance(word, other);
    return [other, strength(rank, other), length.toFixed(2)];
  });
  fillTable("neighbours", rows);
  if (hadFocus) element("neighbours").querySelector("button")?.focus({ preventScroll: true });
}

export function showRoute(route) {
  element("route").hidden = !route;
  if (!route) return;
  const { start, target, hops, arrived, backTo, shortest, better } = route;
  const [last, taken] = [names[hops.at(-1)], counted(hops.length - 1, "hop")];
  const cause =
    backTo === undefined
      ? `${last} has no ${data.isDirected ? "link out that leads any further" : "neighbours"}.`
      : `The neighbour of ${last} nearest to ${names[target]} is ${names[backTo]}, already visited.`;
  element("start").textContent = names[start];
  element("target").textContent = names[target];
  element("outcome").textContent = arrived ? `Arrived in ${taken}.` : `Failed after ${taken}.`;
  element("outcome").classList.toggle("failed", !arrived);
  element("shortest").textContent = shortest
    ? `The shortest path has ${counted(shortest.length - 1, "hop")}${better.length ? " (dashed)" : ""}.`
    : `No path ${data.isDirected ? "leads that way" : "joins them"}.`;
  element("cause").textContent = arrived ? "" : cause;
  fillTable("hops", hops.map((word, hop) => [word, hop, trueDistance(word, target).toFixed(2)]));
}

export function showTopics() {
  document.querySelectorAll("[name=topic]").forEach((title, number) => {
    title.ariaExpanded = number === topics.open;
    if (number === topics.open) title.parentNode.scrollIntoView({ block: "nearest" });
  });
}

function showTip(word) {
  tip.hidden = word === null;
  if (word === null) return;
  tip.firstChild.textContent = names[word];
  tip.lastChild.textContent = facts(word).join("\n");
  tip.style.left = tip.style.top = 0;
  const beside = (at, size, room) => Math.max(0, at + size + 14 < room ? at + 14 : at - size - 14);
  const left = beside(scene.x[word], tip.offsetWidth, camera.width);
  tip.style.top = `${beside(scene.y[word], tip.offsetHeight, camera.height)}px`;
  tip.style.left = `${left}px`;
}

export function hover(word) {
  if (word === scene.hovered) return;
  scene.hovered = word;
  canvas.classList.toggle("pointing", word !== null);
  showTip(word);
  scene.drawHover();
}

