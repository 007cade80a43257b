import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { messageOf, Unavailable } from "../../platform/errors.js";
import type { Logger } from "../../platform/logger.js";
import type { ClusterSettings } from "../../schemas/settings/cluster.js";
import type { Searcher } from "../engine/searcher.js";
import { mergeSuggestions, type SliceAnswer, searchSlices } from "../engine/slices/gather.js";
import type { Statistics } from "../engine/slices/statistics.js";
import type { SearchRequest } from "../engine/types.js";
import type { Finder } from "../http/context.js";
import { Problem } from "../http/problem.js";
import { type Route, route } from "../http/route.js";
import { askPeer } from "./peer.js";

const PATH = "/v1/slice";
const RETRY_EVERY_MS = 1000;

type Question =
  { search: SearchRequest; statistics: Statistics } | { suggest: string; options: Parameters<Finder["suggest"]>[1] };

const ANY_QUESTION: Question = { suggest: "", options: { limit: 1, privileged: false } };

export interface SliceOptions {
  /** Of this node's slice. */
  number: number;
  settings: ClusterSettings;
  /** The admin token, which all nodes share. */
  token: string;
  logger: Logger;
  withSearcher<T>(question: (searcher: Searcher) => T): T;
}

/** A node that holds one slice. It answers for that to the other nodes, and asks them on its visitors' behalf. */
export class Slices implements Finder {
  private readonly down = new Set<number>();
  private readonly numbers: number[];

  constructor(private readonly options: SliceOptions) {
    this.numbers = options.settings.slices.map((_, at) => at + 1);
  }

  readonly search = async (request: SearchRequest) => {
    const missing = new Set<number>();
    const result = await searchSlices(request, (statistics) =>
      this.askAll<SliceAnswer>({ search: request, statistics }, missing),
    );
    return missing.size > 0 ? { ...result, missing_slices: this.numbers.filter((n) => missing.has(n)) } : result;
  };

  readonly suggest: Finder["suggest"] = async (q, options) =>
    mergeSuggestions(await this.askAll<string[]>({ suggest: q, options }, new Set()), options.limit);

  readonly route: Route = route({
    method: "post",
    path: PATH,
    access: "admin",
    body: z.object({ slice: z.string(), question: z.custom<Question>((question) => question instanceof Object) }),
    handle: ({ body: { slice, question } }) => {
      const own = this.nameOf(this.options.number);
      if (slice !== own) throw new Problem(409, `This node holds ${own}, not ${slice}.`);
      return this.answer(question);
    },
  });

  private nameOf(number: number): string {
    return `slice ${number} of ${this.numbers.length}`;
  }

  private answer(question: Question) {
    return this.options.withSearcher((searcher) =>
      "search" in question
        ? searcher.searchAsSlice(question.search, question.statistics)
        : searcher.suggest(question.suggest, question.options),
    );
  }

  /** A slice that fails once is left out for the rest of that search. */
  private async askAll<Answer>(question: Question, missing: Set<number>): Promise<Answer[]> {
    for (const number of this.down) missing.add(number);
    const others = this.numbers.filter((number) => number !== this.options.number && !missing.has(number));
    const asked = others.map((number) =>
      this.ask(number, question).then(
        (answer) => [answer],
        (error) => {
          missing.add(number);
          this.noteDown(number, error);
          return [];
        },
      ),
    );
    // The requests leave before this thread takes up its own part.
    await nextTurn();
    return [this.answer(question), ...(await Promise.all(asked)).flat()] as Answer[];
  }

  private ask(number: number, question: Question): Promise<unknown> {
    const { settings, token } = this.options;
    const body = { slice: this.nameOf(number), question };
    return askPeer(settings.slices[number - 1], PATH, { token, body, timeoutMs: settings.slice_timeout_ms });
  }

  /** No search waits for a slice that is known to be down. */
  private noteDown(number: number, error: unknown): void {
    // Anything else is that one query's fault.
    if (!(error instanceof Unavailable) || this.down.has(number)) return;
    const { logger } = this.options;
    this.down.add(number);
    logger.error(`${this.nameOf(number)} at ${messageOf(error)} (answers leave it out until it works)`);
    const tryAgain = () =>
      this.ask(number, ANY_QUESTION).then(
        () => this.down.delete(number) && logger.info(`${this.nameOf(number)}: working again`),
        () => setTimeout(tryAgain, RETRY_EVERY_MS).unref(),
      );
    void tryAgain();
  }
}
