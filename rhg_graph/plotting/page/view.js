// What is chosen and how it is seen. The address holds all of that, so a link reopens the view
// and Back retraces a walk: #word=A&to=B&view=native&at=R,THETA,OFFSET&zoom=FACTOR,X,Y
// An open topic is #topic=NUMBER, from 1.

import { camera, MAX_ZOOM } from "./camera.js";
import { data, names, pointOf, reach } from "./data.js";
import { element, history, matchMedia, search } from "./dom.js";
import { clamp, distance, ORIGIN, point } from "./geometry.js";
import { hover, notify, showCard, showProjection, showRoute, showTopics } from "./panel.js";
import { OVERVIEW, projectionFor, PROJECTIONS } from "./projections.js";
import { findRoute } from "./routes.js";
import { scene } from "./scene.js";
import { linked } from "./search.js";
import { topics } from "./topics.js";

const WHOLE = { zoom: 1, shiftX: 0, shiftY: 0 };
const REMEMBER_MILLISECONDS = 100;
// In a notebook's frame the page has no address, and the history is the notebook's.
export const isFramed = location.protocol === "about:";

export const view = {
  // The keys of the chosen word and of a route's end. A `word` of null leaves the page's own marks.
  word: null,
  to: null,
  // The word at the centre, if any, and the projection that the reader chose, if any.
  centred: undefined,
  projection: null,
  // The start of a route whose end is being picked.
  routeFrom: undefined,
  timer: 0,
};

export function visit(word, from = view.routeFrom) {
  const keyOf = (each) => data.words[each] ?? "";
  const isRoute = from !== undefined && word !== undefined && from !== word;
  choose(keyOf(isRoute ? from : word), isRoute ? keyOf(word) : null);
  remember(true);
}

export function toggleTopic(number) {
  choose("", null, number === topics.open ? null : number);
  remember(true);
}

function choose(key, toKey, topic = null) {
  clearTimeout(view.timer);
  [view.word, view.to] = [key === "" && !data.highlighted.length ? null : key, toKey];
  const [word, target] = [key, toKey].map((each) => (each ? linked(each) : undefined));
  const unknown = [word === undefined && key, target === undefined && toKey].find(Boolean);
  const isRoute = word !== undefined && target !== undefined && word !== target;
  scene.route = isRoute && data.canRoute ? findRoute(word, target) : null;
  scene.selected =
    key === null ? data.highlighted : word === undefined || scene.route ? [] : [word];
  askForEnd(undefined);
  if (unknown) notify(`There is no ${data.kind.node} “${unknown}” on this map.`);
  showCard(scene.selected[0]);
  showRoute(scene.route);
  topics.open = data.topics[topic] ? topic : null;
  showTopics();
  centreOn(homeWord());
}

// The word that a link puts at the centre unless it says otherwise.
const homeWord = () => (view.word ? scene.selected[0] : undefined);

function centreOn(word) {
  const projection = projectionFor(view.projection, word, camera.unit);
  view.centred = word;
  const centre = word === undefined || projection === OVERVIEW ? ORIGIN : pointOf(word);
  // In the overview nothing has to move, if what was chosen is in sight.
  const stays = projection === OVERVIEW && camera.projection === OVERVIEW && scene.shows(word);
  fly({ centre, projection, ...(stays ? {} : WHOLE) });
}

function fly(goal) {
  hover(null);
  camera.flyTo(goal);
  showProjection();
  scene.redraw();
}

export function project(name) {
  view.projection = name;
  if (name === "spread") return visit(scene.selected[0]);
  if (data.overview) centreOn(homeWord());
  else fly({ projection: projectionFor(name) });
  remember();
}

// The first reset shows what is chosen on the whole disc, and the second lets it go.
export function reset() {
  const { centre, zoom } = camera.goal;
  if (view.routeFrom !== undefined) return askForEnd(undefined);
  if (centre === ORIGIN && zoom === 1) return visit(undefined);
  centreOn(undefined);
  remember();
}

// The whole disc comes into view, so that any end can be clicked.
export function startRoute() {
  if (!data.canRoute || !scene.selected.length) return;
  centreOn(undefined);
  remember();
  askForEnd(scene.selected[0]);
  // On a phone, the keyboard would hide the disc.
  if (matchMedia("(pointer: fine)").matches) search.focus();
}

export function askForEnd(start) {
  view.routeFrom = start;
  const isAsking = start !== undefined;
  search.placeholder = search.ariaLabel = isAsking ? "Route to…" : `Find a ${data.kind.node}`;
  element("start-route").setAttribute("aria-pressed", isAsking);
  notify(isAsking ? `Pick or find the end of a route from ${names[start]}.` : "");
}

function address() {
  const { centre, zoom, shiftX, shiftY, projection } = camera.goal;
  const home = homeWord() === undefined || projection === OVERVIEW ? ORIGIN : pointOf(homeWord());
  const isHome = view.centred === homeWord() && distance(centre, home) === 0;
  const figures = [zoom, shiftX, shiftY].map((x) => +x.toFixed(4)).join();
  const isWhole = figures === "1,0,0";
  // Round a word, each screen picks a projection that suits it, but a zoom holds in only one.
  const isUsual = isHome && !data.overview && homeWord() !== undefined ? isWhole : projection === projectionFor(null);
  const fields = {
    word: view.word,
    to: view.to,
    topic: topics.open === null ? null : topics.open + 1,
    view: view.projection ?? (isUsual ? null : projection.name),
    at: isHome ? null : [centre.r, centre.theta, centre.offset].join(),
    zoom: isWhole ? null : figures,
  };
  const given = Object.entries(fields).filter(([, value]) => value !== null);
  return `#${new URLSearchParams(given)}`.replaceAll("%2C", ",");
}

function remember(isStep = false) {
  if (isFramed || address() === (location.hash || "#")) return;
  history[isStep ? "pushState" : "replaceState"](null, "", address());
}

// Browsers limit how often the address may change.
export function rememberSoon() {
  clearTimeout(view.timer);
  view.timer = setTimeout(remember, REMEMBER_MILLISECONDS);
}

export function follow() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const three = (key) => {
    const numbers = fields.get(key)?.split(",").map(Number);
    return numbers?.length === 3 && numbers.every(Number.isFinite) ? numbers : null;
  };
  const [name, at, zoom] = [fields.get("view"), three("at"), three("zoom")];
  view.projection = PROJECTIONS.includes(name) ? name : null;
  choose(fields.get("word"), fields.get("to"), fields.get("topic") - 1);
  if (at) {
    centreOn(undefined);
    if (at[0] > 0 && camera.goal.projection !== OVERVIEW) fly({ centre: point(Math.min(at[0], reach), at[1], at[2]) });
  }
  if (zoom) fly({ zoom: clamp(zoom[0], 1, MAX_ZOOM), shiftX: zoom[1], shiftY: zoom[2] });
}
