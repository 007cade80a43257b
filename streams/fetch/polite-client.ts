import { setImmediate } from "node:timers/promises";
import PQueue from "p-queue";
import { asSentence } from "../../platform/errors.js";
import { LANES } from "../../schemas/records/crawl.js";
import type { CrawlSettings } from "../../schemas/settings/crawl.js";
import { crawlerClient, type Failure, type Reply } from "../../web/http-client.js";
import { hostOf } from "../../web/url.js";
import { type Answer, retryAfterMsOf } from "./host-clock.js";
import { HostGate, type Ticket } from "./host-gate.js";

const SWEEP_EVERY_MS = 60_000;
const LONGEST_DELAY_MS = 3_600_000;
/** A story takes a dozen turns of the event loop, so the bulk must keep those short. */
const BULK_ANSWERS_A_TURN = 4;

type HttpClient = ReturnType<typeof crawlerClient>;
export type Request = Omit<Parameters<HttpClient["request"]>[0], "signal">;

/** The host is being left alone, so nothing was asked. */
export interface Paused {
  pausedForMs: number;
}

/** Thrown through a visit that nobody needs any more. */
export class Abandoned extends Error {}

function answerOf(result: Reply | Failure, tookMs: number): Answer {
  if ("failure" in result) {
    return { verdict: result.failure === "network" || result.failure === "timeout" ? "unreachable" : "fine", tookMs };
  }
  if (result.status !== 429 && result.status !== 503) return { verdict: "fine", tookMs };
  const verdict = result.status === 429 ? "limited" : "throttled";
  return { verdict, tookMs, retryAfterMs: retryAfterMsOf(result.headers["retry-after"]) };
}

/** Makes requests no faster than each host allows. */
export class PoliteClient {
  private readonly gates = new Map<string, HostGate>();
  private readonly client: HttpClient;
  private readonly connections: PQueue;
  private readonly bulkAnswers = new PQueue({ concurrency: BULK_ANSWERS_A_TURN });
  private readonly sweeper = setInterval(() => this.sweep(), SWEEP_EVERY_MS).unref();
  /** The host of each request that has had its turn. */
  private readonly underWay = new Map<AbortController, string>();
  private ownedSince = performance.now();

  constructor(settings: CrawlSettings, stopping: AbortSignal) {
    stopping.addEventListener("abort", () => this.reassigned(() => false));
    this.client = crawlerClient(settings, settings.timeout_ms);
    this.connections = new PQueue({ concurrency: settings.connections });
  }

  async request(request: Request, ticket: Ticket): Promise<Reply | Failure | Paused> {
    const host = hostOf(request.url);
    const turn = await this.gateOf(host).turn(ticket);
    if (turn === "unwanted") throw new Abandoned();
    if ("pausedForMs" in turn) return turn;
    const cancel = new AbortController();
    this.underWay.set(cancel, host);
    const ask = async () => {
      const began = performance.now();
      const result = await this.client.request({ ...request, signal: cancel.signal });
      const answer = answerOf(result, performance.now() - began);
      const isBulk = answer.verdict === "fine" && ticket.priority < LANES.indexOf("news");
      if (isBulk) await this.bulkAnswers.add(() => setImmediate());
      turn.done(answer);
      return result;
    };
    const result = await this.connections.add(ask, { priority: ticket.priority, throwOnTimeout: true });
    this.underWay.delete(cancel);
    if (cancel.signal.aborted) throw new Abandoned();
    return "failure" in result ? { ...result, reason: asSentence(result.reason || "the request failed") } : result;
  }

  /** Hosts have changed hands: those that are lost are left alone at once, and the rest get a gap first. */
  reassigned(owns: (host: string) => boolean): void {
    this.ownedSince = performance.now();
    for (const [cancel, host] of this.underWay) if (!owns(host)) cancel.abort();
    for (const gate of this.gates.values()) gate.takeOver(this.ownedSince);
  }

  async close(): Promise<void> {
    clearInterval(this.sweeper);
    await this.client.close();
  }

  private gateOf(host: string): HostGate {
    const gate = this.gates.get(host) ?? new HostGate(this.ownedSince);
    this.gates.set(host, gate);
    return gate;
  }

  private sweep(): void {
    const now = performance.now();
    for (const [host, gate] of this.gates) if (gate.isSpent(now, LONGEST_DELAY_MS)) this.gates.delete(host);
  }
}
