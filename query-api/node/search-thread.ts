import { type MessagePort, workerData } from "node:worker_threads";
import { exposeToParent } from "../../platform/threads.js";
import type { SearchSettings } from "../../schemas/settings/search.js";
import { Searcher } from "../engine/searcher.js";

export interface SearchThreadData {
  folder: string;
  settings: SearchSettings;
}

/**
 * Searches have a port of their own and cross it as text, which takes a fraction of what a call with objects does.
 * A message is a request as JSON. Its answer is the result less its hits as JSON, a newline and the hits, or else "".
 */
export interface SearchLine {
  searches: MessagePort;
  /** How many have been answered, which the asker can read while it is too busy to read the answers. */
  answered: Int32Array;
}

const { folder, settings, searches, answered } = workerData as SearchThreadData & SearchLine;
const opening = Searcher.open(folder, settings);

function answer(searcher: Searcher, request: string): string {
  try {
    const found = searcher.find(JSON.parse(request));
    return `${JSON.stringify({ ...found, hits: "" })}\n${found.hits}`;
  } catch {
    return "";
  }
}

opening.then(
  (searcher) =>
    searches.on("message", (request: string) => {
      searches.postMessage(answer(searcher, request));
      Atomics.add(answered, 0, 1);
    }),
  // Each call reports the failure.
  () => {},
);

const service = {
  refresh: async () => (await opening).refresh(),
  close: async () => (await opening).close(),
};

export type SearchService = typeof service;
exposeToParent(service);
