import type { Hit } from "../engine/types.js";
import { foldCopies } from "./copies.js";
import type { Queued } from "./queue.js";

/** The recent matches among which stories may climb, whichever page of results is asked for. */
export const CANDIDATES = 30;
const MOST_CLIMBERS = 5;
const LEAST_COMPLETENESS = 0.6;
/** A story this much older than the newest is pulled half as hard. So is one that only mentions the words. */
const HALF_LIFE_MS = 6 * 3_600_000;
const MENTION = 0.5;
/** A pull of this much is enough for first place. */
const CLEAR_PULL = 0.5;
const HEAD_START = 0.25;
const TOP = 10;

export interface Climb {
  qdf: number;
  words: readonly string[];
  storyAt(url: string): Queued | undefined;
}

const byScore = (a: Hit, b: Hit) => b.score - a.score;

function raise(hit: Hit, by: number, label: string): void {
  hit.score += by;
  if (!hit.explanation) return;
  hit.explanation = {
    ...hit.explanation,
    value: hit.score,
    parts: [...(hit.explanation.parts ?? []), { label, value: by }],
  };
}

/** How hard each relevant story among the recent matches is pulled to the top, from 0 to 1. */
export function pullsOn(recent: Hit[], { qdf, words, storyAt }: Climb): Map<Hit, number> {
  const candidates = recent.slice(0, CANDIDATES).flatMap((hit) => {
    const story = hit.completeness >= LEAST_COMPLETENESS && storyAt(hit.url);
    if (!story) return [];
    const isAbout = words.filter((word) => story.words.some(({ text }) => text === word)).length * 2 > words.length;
    return { hit, at: story.publishedAt, relevance: hit.completeness * (isAbout ? 1 : MENTION) };
  });
  const best = Math.max(...candidates.map(({ relevance }) => relevance));
  const newest = Math.max(...candidates.filter(({ relevance }) => relevance === best).map(({ at }) => at));
  const recency = (at: number) => 2 ** Math.min(0, (at - newest) / HALF_LIFE_MS);
  return new Map(candidates.map(({ hit, at, relevance }) => [hit, qdf * relevance * recency(at)]));
}

/** One ranking of the recent matches, whose copies fold, and the `further` and standing ones. */
export function climb(
  recent: Hit[],
  further: Hit[],
  standing: Hit[],
  pulls: Map<Hit, number>,
  { qdf, storyAt }: Climb,
): Hit[] {
  const top = Math.max(recent[0].score, standing[0]?.score ?? 0);
  const liftOf = (hit: Hit) => {
    const pull = pulls.get(hit) ?? 0;
    const ahead = (HEAD_START * pull * top * hit.score) / (recent[0].score || 1);
    return Math.min(1, pull / CLEAR_PULL) * (top - hit.score) + ahead;
  };
  const lifts = new Map(recent.map((hit) => [hit, liftOf(hit)]));
  const lifted = (hit: Hit) => hit.score + (lifts.get(hit) ?? 0);
  const distinct = foldCopies(
    recent.toSorted((a, b) => lifted(b) - lifted(a)),
    (hit) => storyAt(hit.url),
  ).map(({ item, copies }) => (copies.length > 0 ? Object.assign(item, { copies }) : item));
  for (const hit of distinct.filter((each) => pulls.has(each)).slice(0, MOST_CLIMBERS)) {
    raise(hit, lifts.get(hit) ?? 0, `a fresh story, for a query whose qdf is ${qdf}`);
  }

  const hits = [...distinct, ...further, ...standing].sort(byScore);
  const place = hits.indexOf(standing[0]);
  if (place >= TOP) {
    raise(standing[0], hits[TOP - 1].score - standing[0].score, "the best standing page stays in the top 10");
    hits.splice(TOP - 1, 0, ...hits.splice(place, 1));
  }
  return hits;
}
