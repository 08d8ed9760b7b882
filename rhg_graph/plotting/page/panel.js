// The cards of a word and of a route, the legend and the tooltip. Names enter the page only as text.

import { camera } from "./camera.js";
import { data, names, neighboursOf } from "./data.js";
import { canvas, document, element, make, styled } from "./dom.js";
import { PROJECTIONS, Spread } from "./projections.js";
import { trueDistance } from "./routes.js";
import { scene } from "./scene.js";
import { topics } from "./topics.js";

const tip = element("tip");

const swatch = (background) => styled(make("i", {}), { background });
const grouped = (count) => count.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${grouped(count)} ${count === 1 ? one : many}`;

function facts(word) {
  const place = data.ball
    ? `r ${data.ball.r[word].toFixed(3)} in the ball`
    : `r ${data.r[word].toFixed(3)} · θ ${data.theta[word].toFixed(3)}`;
  const count = data.counts ? ` · count ${grouped(data.counts[word])}` : "";
  const { attribute, values } = data.legend ?? {};
  return [
    names[word] !== data.words[word] && data.words[word],
    values && `${attribute}: ${values[word] ?? "no value"}`,
    data.topics.length && data.degrees[word] && `topic: ${topics.of(word)?.name}`,
    place,
    `degree ${grouped(data.degrees[word])}${count}`,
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

function wordButton(word) {
  const button = make("button", { dir: "auto", title: data.words[word], name: "word", value: word }, names[word]);
  button.onpointerenter = ({ pointerType }) => pointerType === "touch" || hover(word);
  button.onpointerleave = () => hover(null);
  return button;
}

// Each row is a word, which leads to its own card, and then its cells.
function fillTable(id, rows) {
  const made = rows.map(([word, ...cells]) =>
    make("tr", {}, ...[wordButton(word), ...cells].map((cell) => make("td", {}, cell))),
  );
  element(id).replaceChildren(...made);
}

function weightText(weight) {
  const size = Math.abs(weight);
  if (Number.isInteger(weight) && size < 1e6 && !data.counts) return grouped(weight);
  return size && (size < 0.1 || size >= 1e6) ? weight.toPrecision(2) : weight.toFixed(2);
}

// How many of a word's neighbours its card lists, such as "1 parent, 11 of 18 children".
function tally(word, weights) {
  const part = (listed, all, ...nouns) =>
    (listed < all ? `${listed} of ` : "") + counted(all, ...nouns);
  if (!data.isHierarchy) return part(weights.length, data.degrees[word], "neighbour");
  const times = (ends) => ends.filter((end) => end === word).length;
  const parents = weights.filter((weight) => weight > 0).length;
  const children = part(weights.length - parents, times(data.parents), "child", "children");
  return `${part(parents, times(data.children), "parent")}, ${children}`;
}

const isUnweighted = !data.counts && data.weights.every((weight) => weight === 1);

export function showCard(word) {
  const hadFocus = element("side").contains(document.activeElement);
  element("card").hidden = word === undefined;
  element("side").scrollTop = 0;
  if (word === undefined) return;
  const weights = data.weights.subarray(data.starts[word], data.starts[word + 1]);
  const [title, strength] = data.isHierarchy
    ? ["link", (rank) => (weights[rank] > 0 ? "parent" : "child")]
    : isUnweighted
      ? ["degree", (_, other) => grouped(data.degrees[other])]
      : [data.counts ? "PMI" : "weight", (rank) => weightText(weights[rank])];
  element("word").textContent = names[word];
  element("facts").replaceChildren(...facts(word).map((fact) => make("span", {}, fact)));
  element("tally").textContent = tally(word, weights);
  element("weight").textContent = title;
  const rows = Array.from(neighboursOf(word), (other, rank) => {
    const length = data.ball?.distances[data.starts[word] + rank] ?? trueDistance(word, other);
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
      ? `${last} has no neighbours.`
      : `The neighbour of ${last} nearest to ${names[target]} is ${names[backTo]}, already visited.`;
  element("ends").replaceChildren(
    make("bdi", {}, names[start]),
    " → ",
    make("bdi", {}, names[target]),
  );
  element("outcome").textContent = arrived ? `Arrived in ${taken}.` : `Failed after ${taken}.`;
  element("outcome").classList.toggle("failed", !arrived);
  element("shortest").textContent = shortest
    ? `The shortest path has ${counted(shortest.length - 1, "hop")}${better.length ? " (dashed)" : ""}.`
    : "No path joins them.";
  element("cause").textContent = arrived ? "" : cause;
  fillTable(
    "hops",
    hops.map((word, hop) => [word, hop, trueDistance(word, target).toFixed(2)]),
  );
}

export function showTopics() {
  const items = data.topics.map(({ name, colour, typical }, number) => {
    const isOpen = number === topics.open;
    const title = make("button", { title: name, name: "topic", value: number, ariaExpanded: isOpen });
    title.append(swatch(colour), make("bdi", {}, name));
    return make("li", {}, title, make("p", { hidden: !isOpen }, ...(isOpen ? typical : []).map(wordButton)));
  });
  const focused = document.activeElement.name === "topic" && document.activeElement.value;
  element("topic-list").replaceChildren(...items);
  element("topics").hidden = !items.length;
  items[focused]?.firstChild.focus({ preventScroll: true });
  items[topics.open]?.scrollIntoView({ block: "nearest" });
}

export function showLegend() {
  if (!data.legend) return;
  const { attribute, entries, scale, ticks } = data.legend;
  const items = entries.map(({ text, count, shade }) =>
    make("li", { title: text }, swatch(data.colours[shade]), make("bdi", {}, text), make("small", {}, grouped(count))),
  );
  const marks = ticks.map(([share, text]) =>
    styled(make("span", {}, text), { bottom: `${100 * share}%` }),
  );
  const bar = styled(make("div", { id: "scale", hidden: !scale }, ...marks), {
    background: scale && `linear-gradient(to top, ${scale.join()})`,
  });
  element("legend").append(make("h3", { dir: "auto" }, attribute), bar, make("ul", {}, ...items));
  element("legend").hidden = false;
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

