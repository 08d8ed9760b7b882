// The page's elements, and the pen that draws on its canvas.

import { TAU } from "./geometry.js";

// The linter knows only the globals that browsers share with servers.
export const { document, getComputedStyle, history, matchMedia } = globalThis;
export const { requestAnimationFrame, ResizeObserver } = globalThis;

export const element = (id) => document.getElementById(id);

export const canvas = element("disc");
export const search = element("search");
export const pen = canvas.getContext("2d", { alpha: false });

export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function styled(made, style) {
  Object.assign(made.style, style);
  return made;
}

export function trace(pixels) {
  pen.beginPath();
  for (const { x, y } of pixels) pen.lineTo(x, y);
}

export function circle(x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TAU);
}
