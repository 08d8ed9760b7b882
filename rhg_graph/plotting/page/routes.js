// Greedy routes and shortest paths, over all the edges. A hierarchy's are walked both ways.

import { data, wordCount } from "./data.js";

let adjacency = null;

function linkedTo(word) {
  if (!adjacency) {
    adjacency = data.words.map(() => []);
    data.sources.forEach((source, edge) => {
      adjacency[source].push(data.targets[edge]);
      adjacency[data.targets[edge]].push(source);
    });
  }
  return adjacency[word];
}

// In a ball it is not the distance between the projected places. With unit directions u and v,
//   sinh²(d/2) = sinh²((r₁ − r₂)/2) + sinh r₁ · sinh r₂ · ‖u − v‖²/4.
export function trueDistance(a, b) {
  const dim = data.directions.length / wordCount;
  let halfSine = Math.sin((data.theta[a] - data.theta[b]) / 2);
  if (dim) {
    let square = 0;
    for (let axis = 0; axis < dim; axis++) {
      square += (data.directions[a * dim + axis] - data.directions[b * dim + axis]) ** 2;
    }
    halfSine = Math.sqrt(square) / 2;
  }
  const [r, s] = [a, b].map((word) => (dim ? data.ballRadii : data.r)[word] * data.zeta);
  const across = Math.sqrt(Math.sinh(r)) * Math.sqrt(Math.sinh(s)) * halfSine;
  return (2 / data.zeta) * Math.asinh(Math.hypot(Math.sinh((r - s) / 2), across));
}

// Each hop goes to the neighbour nearest the target. The route fails where that neighbour has been
// visited, and `backTo` then names it.
function greedyRoute(start, target) {
  const [hops, visited] = [[start], new Set([start])];
  while (hops.at(-1) !== target) {
    let [best, least] = [undefined, Infinity];
    for (const other of linkedTo(hops.at(-1))) {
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
    for (const other of linkedTo(queue[head])) {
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
