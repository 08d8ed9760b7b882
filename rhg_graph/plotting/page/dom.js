// The page's elements.

// The linter knows only the globals that browsers share with servers.
export const { document, getComputedStyle, history, matchMedia } = globalThis;
export const { requestAnimationFrame, ResizeObserver } = globalThis;

export const element = (id) => document.getElementById(id);

export const canvas = element("disc");
export const search = element("search");

export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
