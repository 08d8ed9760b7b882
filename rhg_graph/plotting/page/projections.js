// Ways to flatten the plane. Each takes a distance and a direction from the centre, as `mobius`
// gives them, to a place in the unit disc.

import { data, neighboursOf, pointOf, radii } from "./data.js";
import { distance, mobius } from "./geometry.js";

export const PROJECTIONS = ["native", "poincare", "spread", ...(data.overview ? ["overview"] : [])];

const towards = (cos, sin, share) => ({ x: share * cos, y: share * sin });

const NATIVE = {
  name: "native",
  flatten: (distance, cos, sin, _word, extent) => towards(cos, sin, distance / extent),
};

// Documents and vectors lie on a thin ring, so they come with places that fill the disc. Those hold
// only with the disc's own centre in the middle.
export const OVERVIEW = {
  name: "overview",
  flatten: (distance, cos, sin, word, extent) =>
    word === undefined ? towards(cos, sin, distance / extent) : { x: data.x[word], y: data.y[word] },
};

export const POINCARE = {
  name: "poincare",
  flatten: (distance, cos, sin) => towards(cos, sin, Math.tanh(distance / 2)),
};

// Seen from far out, nearly everything lies towards the disc's centre, so a true projection puts
// a word's neighbours on one pixel. This one gives each an equal angle, and keeps their order round
// the word and the order of all distances. The other words fill the angles between.
export class Spread {
  name = "spread";

  constructor(word) {
    const seen = mobius(pointOf(word));
    this.inward = data.theta[word] + Math.PI;
    const around = Array.from(neighboursOf(word), (other) => {
      const { distance, cos, sin } = seen(radii[other], data.theta[other]);
      return { other, distance, turn: this.turn(cos, sin) };
    }).sort((a, b) => a.turn - b.turn);
    const slots = around.map((_, rank) => Math.PI * ((2 * rank + 1) / around.length - 1));
    this.word = word;
    this.farthest = Math.max(1, ...around.map(({ distance }) => distance));
    const steps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50];
    this.ringStep = steps.find((step) => 5 * step * data.zeta > this.farthest) ?? 100;
    this.turns = [-Math.PI, ...around.map(({ turn }) => turn), Math.PI];
    this.slots = [-Math.PI, ...slots, Math.PI];
    // Neighbours in exactly one direction still need a slot each.
    this.slotOf = new Map(around.map(({ other }, rank) => [other, slots[rank]]));
  }

  // The angle from the direction of the disc's centre.
  turn(cos, sin) {
    const [x, y] = [Math.cos(this.inward), Math.sin(this.inward)];
    return Math.atan2(sin * x - cos * y, cos * x + sin * y);
  }

  // Even up to the farthest neighbour, past a hole that leaves room for the nearest.
  share(distance) {
    const ratio = distance / this.farthest;
    return ratio <= 1 ? 0.3 + 0.52 * ratio : 1 - 0.18 / ratio ** 3;
  }

  stretched(turn) {
    const { turns, slots } = this;
    let next = 1;
    while (next < turns.length - 1 && turns[next] < turn) next++;
    const part = (turn - turns[next - 1]) / (turns[next] - turns[next - 1] || 1);
    return slots[next - 1] + part * (slots[next] - slots[next - 1]);
  }

  flatten(distance, cos, sin, word) {
    if (word === this.word) return { x: 0, y: 0 };
    const angle = this.inward + (this.slotOf.get(word) ?? this.stretched(this.turn(cos, sin)));
    return towards(Math.cos(angle), Math.sin(angle), this.share(distance));
  }
}

// Past this distance, a point of the Poincaré disc is within two pixels of the rim.
const POINCARE_HORIZON = 6;
const FINGER_PIXELS = 24;

// The projection called `name`, about a word or the whole disc. Without a name, it is a true one
// unless that would leave no room to pick out each neighbour, on a disc of `unit` pixels.
export function projectionFor(name, word, unit) {
  if (data.overview && (!name || name === "overview" || (name === "spread" && word === undefined))) {
    return OVERVIEW;
  }
  const byName = { native: NATIVE, poincare: POINCARE };
  if (word === undefined || (name && name !== "spread")) {
    return byName[name] ?? byName[data.projection];
  }
  if (name === "spread" || isCrowded(word, unit)) return new Spread(word);
  const isClose = (_, other) =>
    other !== word && distance(pointOf(word), pointOf(other)) < POINCARE_HORIZON;
  return neighboursOf(word).length || data.words.some(isClose) ? POINCARE : NATIVE;
}

function isCrowded(word, unit) {
  const seen = mobius(pointOf(word));
  const places = [word, ...neighboursOf(word)].map((other) => {
    const { distance, cos, sin } = seen(radii[other], data.theta[other]);
    return POINCARE.flatten(distance, cos, sin);
  });
  const least = FINGER_PIXELS / unit;
  return places.some((a, i) =>
    places.some((b, j) => j < i && Math.hypot(a.x - b.x, a.y - b.y) < least),
  );
}
