// Draws on the canvas.

import { canvas } from "./dom.js";

export const pen = canvas.getContext("2d", { alpha: false });
export const font = (size, strong) => `${strong ? 600 : 400} ${size}px system-ui, sans-serif`;

export function trace(pixels) {
  pen.beginPath();
  for (const { x, y } of pixels) pen.lineTo(x, y);
}

export function circle(x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

// These paint the path that `trace` or `circle` began.
export const stroke = (strokeStyle, lineWidth = 1, globalAlpha = 1) =>
  Object.assign(pen, { strokeStyle, lineWidth, globalAlpha }).stroke();
export const fill = (fillStyle, globalAlpha = 1) =>
  Object.assign(pen, { fillStyle, globalAlpha }).fill();

export function write(text, x, y, font, fillStyle, { textAlign = "center", widest } = {}) {
  Object.assign(pen, { font, fillStyle, textAlign, textBaseline: "middle" });
  pen.fillText(text, x, y, widest);
}
