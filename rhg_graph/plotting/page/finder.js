// The search box.

import { data, names } from "./data.js";
import { canvas, element, make, search } from "./dom.js";
import { ranked } from "./search.js";
import { askForEnd, visit } from "./view.js";

const MATCHES = 8;

const matchList = element("matches");

const finder = {
  matches: [],
  active: 0,

  open() {
    const typed = search.value.trim();
    [this.matches, this.active] = [typed ? ranked(typed).slice(0, MATCHES) : [], 0];
    const items = this.matches.map((word, rank) =>
      make(
        "li",
        { id: `match-${rank}`, role: "option", dir: "auto", onclick: () => this.choose(word) },
        names[word],
        ...(names[word] === data.words[word] ? [] : [" ", make("small", {}, data.words[word])]),
      ),
    );
    matchList.replaceChildren(...(items.length ? items : [make("li", {}, `No such ${data.noun}`)]));
    this.show(typed !== "");
    this.move(0);
  },

  show(shown) {
    matchList.hidden = !shown;
    search.setAttribute("aria-expanded", shown);
  },

  move(steps) {
    const count = this.matches.length;
    this.active = count && (this.active + steps + count) % count;
    this.matches.forEach((_, rank) =>
      matchList.children[rank].setAttribute("aria-selected", rank === this.active),
    );
    search.setAttribute("aria-activedescendant", count ? `match-${this.active}` : "");
  },

  choose(word) {
    this.clear();
    visit(word);
  },

  clear() {
    search.value = "";
    this.open();
    canvas.focus({ preventScroll: true, focusVisible: false });
  },
};

search.oninput = search.onfocus = () => finder.open();
search.onblur = () => finder.show(false);
// Keeps the focus in the box, or the list would close before the click lands.
matchList.onmousedown = (event) => event.preventDefault();
search.onkeydown = (event) => {
  event.stopPropagation();
  const action = {
    ArrowDown: () => finder.move(1),
    ArrowUp: () => finder.move(-1),
    Enter: () => finder.matches.length && finder.choose(finder.matches[finder.active]),
    Escape: () => {
      finder.clear();
      askForEnd(undefined);
    },
  }[event.key];
  if (!action || event.isComposing) return;
  event.preventDefault();
  action();
};
