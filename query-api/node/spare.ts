import { MessageChannel } from "node:worker_threads";
import { startThread } from "../../platform/threads.js";
import type { Found, SearchRequest } from "../engine/types.js";
import type { SearchLine, SearchService, SearchThreadData } from "./search-thread.js";

function foundIn(answer: string): Found | undefined {
  if (answer === "") return undefined;
  const cut = answer.indexOf("\n");
  const found: Found = JSON.parse(answer.slice(0, cut));
  found.hits = answer.slice(cut + 1);
  return found;
}

/** One more thread that searches the index. It answers in the order that it was asked. */
export class Spare {
  isOpen = false;
  private readonly channel = new MessageChannel();
  private readonly answered = new Int32Array(new SharedArrayBuffer(4));
  private asked = 0;
  private readonly waiting: ((found?: Found) => void)[] = [];
  private readonly thread;

  constructor(data: SearchThreadData) {
    const line: SearchLine = { searches: this.channel.port2, answered: this.answered };
    this.thread = startThread<SearchService>(new URL("./search-thread.js", import.meta.url), {
      workerData: { ...data, ...line },
      transferList: [line.searches],
    });
    this.channel.port1.on("message", (answer: string) => this.waiting.shift()?.(foundIn(answer)));
  }

  get inHand(): number {
    return (this.asked - Atomics.load(this.answered, 0)) | 0;
  }

  get isAwaited(): boolean {
    return this.waiting.length > 0;
  }

  /** Undefined if it failed. */
  search(request: SearchRequest): Promise<Found | undefined> {
    this.asked++;
    this.channel.port1.postMessage(JSON.stringify(request));
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  async refresh(): Promise<void> {
    await this.thread.service.refresh();
    this.isOpen = true;
  }

  async close(): Promise<void> {
    this.channel.port1.close();
    for (const resolve of this.waiting.splice(0)) resolve();
    await this.thread.service.close().catch(() => {});
    await this.thread.terminate();
  }
}
