import { type Graph, NONE } from "./graph.js";
import type { Pace } from "./pace.js";

/** Links by target: those to page `n` run from `starts[n]` up to `starts[n + 1]`, in order of source. */
export interface Matrix {
  starts: Int32Array;
  sources: Int32Array;
}

export interface Inlinks extends Matrix {
  labels: Int32Array;
}

/** Every link from one kept page to another, once redirects and copies are resolved. */
export async function gatherInlinks(graph: Graph, kept: Int32Array, pace: Pace): Promise<Inlinks> {
  const { pages, targets } = graph;
  const keptPages = pages.filter(({ number }) => kept[number] === number);
  const resolve = (link: number, source: number) =>
    targets[link] === NONE || kept[targets[link]] === source ? NONE : kept[targets[link]];

  const starts = new Int32Array(pages.length + 1);
  await pace.each(keptPages, ({ number, firstLink, endLink }) => {
    for (let link = firstLink; link < endLink; link++) {
      const target = resolve(link, number);
      if (target !== NONE) starts[target + 1]++;
    }
  });
  for (let page = 0; page < pages.length; page++) starts[page + 1] += starts[page];

  const free = starts.slice();
  const [sources, labels] = [new Int32Array(starts[pages.length]), new Int32Array(starts[pages.length])];
  await pace.each(keptPages, ({ number, firstLink, endLink }) => {
    for (let link = firstLink; link < endLink; link++) {
      const target = resolve(link, number);
      if (target === NONE) continue;
      sources[free[target]] = number;
      labels[free[target]++] = graph.labels[link];
    }
  });
  return { starts, sources, labels };
}

/** One link for each pair of pages that has a link which `counts`. */
export async function distinctLinks(all: Inlinks, pace: Pace, counts?: (link: number) => boolean): Promise<Matrix> {
  const starts = new Int32Array(all.starts.length);
  const sources = new Int32Array(all.sources.length);
  await pace.times(starts.length - 1, (target) => {
    let [free, last] = [starts[target], NONE];
    for (let link = all.starts[target]; link < all.starts[target + 1]; link++) {
      const source = all.sources[link];
      if (source === last || (counts && !counts(link))) continue;
      sources[free++] = source;
      last = source;
    }
    starts[target + 1] = free;
  });
  return { starts, sources: sources.subarray(0, starts[starts.length - 1]) };
}
