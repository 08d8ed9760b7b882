// Where the page starts: it listens to the pointer and the keyboard, and opens the address's view.

import { camera } from "./camera.js";
import { data } from "./data.js";
import { canvas, document, element, matchMedia, ResizeObserver, search } from "./dom.js";
import { startControls } from "./overview.js";
import { hover } from "./panel.js";
import { POINCARE, PROJECTIONS } from "./projections.js";
import { MOVING, scene } from "./scene.js";
import { topics } from "./topics.js";
import {
  follow, isFramed, project, rememberSoon, reset, startRoute, toggleTopic, view, visit,
} from "./view.js";
import "./finder.js";

const CLICK_PIXELS = 5;
const KEY_PIXELS = 24;
const ZOOM_STEP = 1.5;

// The second click of a double click would land on whatever the first one brought there.
const once = (action) => (event) => event.detail > 1 || action(event);

const moving = (how) => (...amounts) => {
  hover(null);
  camera[how](...amounts);
  rememberSoon();
  scene.redraw({ moving: true });
};
export const [pan, magnify] = [moving("pan"), moving("magnify")];

const pressed = new Map();
let dragged = false;

canvas.onpointerdown = (event) => {
  if (event.button) return;
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
  dragged = pressed.size > 1;
};
canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
  const last = pressed.get(pointerId);
  if (!last) return camera.flight || hover(scene.wordAt(x, y));
  dragged ||= Math.hypot(x - last.x, y - last.y) > CLICK_PIXELS;
  if (!dragged) return;
  const other = [...pressed.values()].find((finger) => finger !== last);
  pressed.set(pointerId, { x, y });
  if (!other) return pan(x - last.x, y - last.y);
  const spread = (finger) => Math.hypot(finger.x - other.x, finger.y - other.y) || 1;
  magnify(spread({ x, y }) / spread(last), other.x, other.y);
};
canvas.onpointerup = canvas.onpointercancel = (event) => pressed.delete(event.pointerId);
canvas.onclick = once(({ offsetX: x, offsetY: y, shiftKey }) => {
  if (dragged) return;
  const [topic, word] = [topics.at(x, y), scene.wordAt(x, y)];
  if (topic !== undefined && !scene.board.at(x, y)) return toggleTopic(topic);
  if (word === null) return;
  const from = scene.route?.start ?? scene.selected[0];
  visit(word, shiftKey && data.canRoute ? from : view.routeFrom);
});
canvas.onpointerleave = element("side").onpointerleave = () => hover(null);
canvas.onwheel = (event) => {
  // A notebook scrolls on past the map until that is clicked. A pinch comes with Ctrl.
  if (isFramed && !document.hasFocus() && !event.ctrlKey) return;
  event.preventDefault();
  magnify(Math.exp(-event.deltaY / 300), event.offsetX, event.offsetY);
};

element("side").onclick = once(({ target }) => {
  const { name, value } = target.closest("button") ?? {};
  ({ word: visit, topic: toggleTopic })[name]?.(Number(value));
});
element("side").onpointerover = ({ target, pointerType }) =>
  hover(target.name === "word" && pointerType !== "touch" ? Number(target.value) : null);
for (const name of PROJECTIONS) element(name).onclick = () => project(name);
element("start-route").onclick = () => (view.routeFrom === undefined ? startRoute() : reset());
element("reverse").onclick = () => visit(scene.route.start, scene.route.target);
element("end-route").onclick = () => visit(undefined);
element("magnify").onclick = () => magnify(ZOOM_STEP);
element("shrink").onclick = () => magnify(1 / ZOOM_STEP);
element("reset").onclick = reset;

const KEYS = {
  ArrowLeft: () => pan(KEY_PIXELS, 0),
  ArrowRight: () => pan(-KEY_PIXELS, 0),
  ArrowUp: () => pan(0, KEY_PIXELS),
  ArrowDown: () => pan(0, -KEY_PIXELS),
  "+": () => magnify(ZOOM_STEP),
  "=": () => magnify(ZOOM_STEP),
  "-": () => magnify(1 / ZOOM_STEP),
  "/": () => search.focus(),
  p: () => project(camera.goal.projection === POINCARE ? "native" : "poincare"),
  s: () => scene.selected.length && project("spread"),
  r: startRoute,
  Escape: reset,
};
document.onkeydown = (event) => {
  if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
};

globalThis.onhashchange = follow;
matchMedia("(prefers-color-scheme: dark)").onchange = () => scene.redraw();
new ResizeObserver(() => {
  [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = Math.max(1, Math.round(camera.width * globalThis.devicePixelRatio));
  canvas.height = Math.max(1, Math.round(camera.height * globalThis.devicePixelRatio));
  // Resizing has wiped the canvas, and the next frame would come too late.
  scene.draw(MOVING);
  scene.redraw({ moving: true });
}).observe(canvas);

[camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
startControls(() => scene.redraw({ moving: true }));
follow();
// A link opens on its view, with no flight to it.
camera.advance(Infinity);
