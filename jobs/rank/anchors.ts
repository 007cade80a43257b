import { CONTEXT_MARK, type PageAnchors } from "../../schemas/records/graph.js";
import { mix } from "../../text/traits.js";
import { type Graph, isInMenu, NONE, textOf } from "./graph.js";
import type { Inlinks } from "./inlinks.js";
import type { Pace } from "./pace.js";
import { BELIEVED, FROM_SPAM, IN_SCHEME } from "./spam.js";
import { coarse } from "./steps.js";

export type Anchors = Pick<PageAnchors, "texts" | "weights">;

export const NO_ANCHORS: Anchors = { texts: [], weights: [] };
export const MAX_TEXTS = 500;
const MAX_CHARACTERS = 200;
const MENU_WEIGHT = 0.25;
/** What all the links of farms and exchanges to a page weigh together. */
const SCHEME_WEIGHT = 0.5;
const LEAST_WEIGHT = 1 / 64;

/** How many pages use one text for the target, by the kind of link. */
interface Tally {
  main: number;
  menu: number;
  schemed: number;
  lastMain: number;
  lastMenu: number;
}

const isContext = ({ text }: { text: string }) => Number(text.startsWith(CONTEXT_MARK));
const slowly = (count: number) => (count <= 1 ? count : 1 + Math.log(count));

/** By page id, a checksum of all that the page's anchors are made from. It is 0 for a page that nothing links to. */
export async function anchorChecksums({ pages }: Graph, inlinks: Inlinks, verdicts: Uint8Array, pace: Pace) {
  const { starts, sources, labels } = inlinks;
  const marks = Int32Array.from(pages, ({ id, restricted }) => mix(2 * id + Number(restricted) + 1));
  const checksums = new Int32Array(pages.reduce((most, { id }) => Math.max(most, id + 1), 0));
  await pace.each(pages, ({ number, id }) => {
    let sum = 0;
    for (let link = starts[number]; link < starts[number + 1]; link++) {
      sum = (sum + mix(marks[sources[link]] ^ (4 * labels[link] + verdicts[link]))) | 0;
    }
    checksums[id] = sum === 0 ? 0 : sum ^ marks[number];
  });
  return checksums;
}

/** Gives the function that sums up what other pages call a page. */
export function anchorSummer(graph: Graph, { starts, sources, labels }: Inlinks, verdicts: Uint8Array) {
  const restricted = Uint8Array.from(graph.pages, (page) => Number(page.restricted));

  function tallies(target: number): Map<number, Tally> {
    const byText = new Map<number, Tally>();
    for (let link = starts[target]; link < starts[target + 1]; link++) {
      const source = sources[link];
      if (restricted[source] > restricted[target] || verdicts[link] === FROM_SPAM) continue;
      let tally = byText.get(textOf(labels[link]));
      if (!tally) {
        tally = { main: 0, menu: 0, schemed: 0, lastMain: NONE, lastMenu: NONE };
        byText.set(textOf(labels[link]), tally);
      }
      if (verdicts[link] === IN_SCHEME) {
        tally.schemed++;
      } else if (isInMenu(labels[link]) || verdicts[link] !== BELIEVED) {
        if (tally.lastMenu !== source) tally.menu++;
        tally.lastMenu = source;
      } else {
        if (tally.lastMain !== source) tally.main++;
        tally.lastMain = source;
      }
    }
    return byText;
  }

  return function anchorsOf(target: number): Anchors {
    const byText = tallies(target);
    let allSchemed = 0;
    for (const { schemed } of byText.values()) allSchemed += schemed;
    const anchors: { text: string; weight: number }[] = [];
    for (const [number, { main, menu, schemed }] of byText) {
      const votes = main + Math.min(1, MENU_WEIGHT * slowly(menu)) + (SCHEME_WEIGHT * schemed) / (allSchemed || 1);
      const weight = coarse(slowly(votes), LEAST_WEIGHT);
      const text = graph.texts.text(number).slice(0, MAX_CHARACTERS).toWellFormed();
      if (weight > 0 && /[\p{L}\p{N}]/u.test(text)) anchors.push({ text, weight });
    }
    anchors.sort(
      (one, other) =>
        isContext(one) - isContext(other) || other.weight - one.weight || (one.text < other.text ? -1 : 1),
    );
    const best = anchors.slice(0, MAX_TEXTS);
    return { texts: best.map(({ text }) => text), weights: best.map(({ weight }) => weight) };
  };
}
