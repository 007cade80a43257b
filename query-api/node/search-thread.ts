import { workerData } from "node:worker_threads";
import { exposeToParent } from "../../platform/threads.js";
import type { SearchSettings } from "../../schemas/settings/search.js";
import { Searcher } from "../engine/searcher.js";

export interface SearchThreadData {
  folder: string;
  settings: SearchSettings;
}

const { folder, settings } = workerData as SearchThreadData;
const opening = Searcher.open(folder, settings);
// Each call reports the failure.
opening.catch(() => {});

const service = {
  refresh: async () => (await opening).refresh(),
  close: async () => (await opening).close(),
  /** Text crosses between threads faster than objects do. */
  search: async (json: string) =>
    JSON.stringify((await opening).search(...(JSON.parse(json) as Parameters<Searcher["search"]>))),
};

export type SearchService = typeof service;
exposeToParent(service);
