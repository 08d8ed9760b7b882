// Greedy routes and shortest paths, over all the edges. A hierarchy's are walked both ways.

import { data, wordCount } from "./data.js";

let adjacency = null;

// Where a word's links lead to, or where they come from. Only a directed network's differ.
function linked(word, way) {
  if (!adjacency) {
    const to = data.words.map(() => []);
    adjacency = { to, from: data.isDirected ? data.words.map(() => []) : to };
    data.sources.forEach((source, edge) => {
      adjacency.to[source].push(data.targets[edge]);
      adjacency.from[data.targets[edge]].push(source);
    });
  }
  return adjacency[way][word];
}

// In a ball it is not the distance between the projected places. With unit directions u and v,
//   sinh²(d/2) = sinh²((r₁ − r₂)/2) + sinh r₁ · sinh r₂ · ‖u − v‖²/4.
// In a directed network, r₁ is a's radius for links out, and r₂ is b's for links in.
export function trueDistance(a, b) {
  if (a === b) return 0;
  const dim = data.directions.length / wordCount;
  let halfSine = Math.sin((data.theta[a] - data.theta[b]) / 2);
  if (dim) {
    let square = 0;
    for (let axis = 0; axis < dim; axis++) {
      square += (data.directions[a * dim + axis] - data.directions[b * dim + axis]) ** 2;
    }
    halfSine = Math.sqrt(square) / 2;
  }
  const radii = dim ? data.ballRadii : data.r;
  const [r, s] = [(data.rOut ?? radii)[a] * data.zeta, (data.rIn ?? radii)[b] * data.zeta];
  const across = Math.sqrt(Math.sinh(r)) * Math.sqrt(Math.sinh(s)) * halfSine;
  return (2 / data.zeta) * Math.asinh(Math.hypot(Math.sinh((r - s) / 2), across));
}

// Each hop goes to the neighbour nearest the target, of those that a link leaves. The route fails
// where there is none, or where it has been visited, and `backTo` then names it.
function greedyRoute(start, target) {
  const [hops, visited] = [[start], new Set([start])];
  while (hops.at(-1) !== target) {
    let [best, least] = [undefined, Infinity];
    for (const other of linked(hops.at(-1), "to")) {
      if (other !== target && !linked(other, "to").length) continue;
      const left = other === target ? -1 : trueDistance(other, target);
      if (left < least || (left === least && other < best)) [best, least] = [other, left];
    }
    if (best === undefined || visited.has(best)) return { hops, arrived: false, backTo: best };
    hops.push(best);
    visited.add(best);
  }
  return { hops, arrived: true };
}

// One of the shortest paths, or null if there is none.
function shortestPath(start, target) {
  const onward = new Int32Array(wordCount).fill(-1);
  const queue = [target];
  onward[target] = target;
  for (let head = 0; head < queue.length && onward[start] < 0; head++) {
    for (const other of linked(queue[head], "from")) {
      if (onward[other] >= 0) continue;
      onward[other] = queue[head];
      queue.push(other);
    }
  }
  if (onward[start] < 0) return null;
  const path = [start];
  while (path.at(-1) !== target) path.push(onward[path.at(-1)]);
  return path;
}

export function findRoute(start, target) {
  const [greedy, shortest] = [greedyRoute(start, target), shortestPath(start, target)];
  const isShortest = greedy.arrived && greedy.hops.length === shortest.length;
  return { start, target, ...greedy, shortest, better: isShortest ? [] : (shortest ?? []) };
}
