// The search box.

import { data, names } from "./data.js";
import { canvas, element, make, search } from "./dom.js";
import { showOnly } from "./overview.js";
import { ranked } from "./search.js";
import { askForEnd, visit } from "./view.js";

const MATCHES = 8;
const matchList = element("matches");

let [matches, active] = [[], 0];

function open() {
  const typed = search.value.trim();
  const found = typed ? ranked(typed) : null;
  matches = found?.slice(0, MATCHES) ?? [];
  showOnly(found);
  const items = matches.map((word, rank) => {
    const key = names[word] === data.words[word] ? [] : [" ", make("small", {}, data.words[word])];
    const option = { id: `match-${rank}`, role: "option", dir: "auto", onclick: () => choose(word) };
    return make("li", option, names[word], ...key);
  });
  matchList.replaceChildren(...(items.length ? items : [make("li", {}, `No such ${data.kind.node}`)]));
  search.ariaExpanded = typed !== "";
  activate(0);
}

function activate(rank) {
  active = (rank + matches.length) % matches.length;
  matches.forEach((_, each) => (matchList.children[each].ariaSelected = each === active));
  matchList.children[active]?.scrollIntoView({ block: "nearest" });
  search.setAttribute("aria-activedescendant", matches.length ? `match-${active}` : "");
}

// Without a word, it gives up the search, and the route whose end was sought.
function choose(word) {
  search.value = "";
  showOnly(null);
  canvas.focus({ preventScroll: true, focusVisible: false });
  if (word === undefined) askForEnd(undefined);
  else visit(word);
}

search.oninput = search.onfocus = open;
search.onblur = () => (search.ariaExpanded = false);
// Keeps the focus in the box, or the list would close before the click lands.
matchList.onmousedown = (event) => event.preventDefault();
search.onkeydown = (event) => {
  event.stopPropagation();
  const action = {
    ArrowDown: () => activate(active + 1),
    ArrowUp: () => activate(active - 1),
    Enter: () => matches.length && choose(matches[active]),
    Escape: () => choose(undefined),
  }[event.key];
  if (!action || event.isComposing) return;
  event.preventDefault();
  action();
};
