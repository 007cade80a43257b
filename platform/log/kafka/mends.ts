// Faults of kafkajs 2.2.4, which has had no release since.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

// With nothing to send, it would look at each connection's queue again every millisecond.
const queue = require("kafkajs/src/network/requestQueue").prototype;
const scheduleCheck = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function (this: { pending: unknown[] }) {
  if (this.pending.length > 0) scheduleCheck.call(this);
};

interface FetchedPartition {
  abortedTransactions?: { producerId: string; firstOffset: string }[];
  messages: { offset: string; isControlRecord: boolean; batchContext?: { producerId: string } }[];
}

/** Passes the records of aborted transactions off as control records, which reach no handler. */
function hideAborted(partition: FetchedPartition): void {
  const ahead = (partition.abortedTransactions?.splice(0) ?? []).sort((a, b) => +a.firstOffset - +b.firstOffset);
  const aborting = new Set<string | undefined>();
  for (const message of partition.messages) {
    while (ahead.length > 0 && +ahead[0].firstOffset <= +message.offset) aborting.add(ahead.shift()?.producerId);
    const producer = message.batchContext?.producerId;
    if (message.isControlRecord) aborting.delete(producer);
    else if (aborting.has(producer)) message.isControlRecord = true;
  }
}

// Its own filter lets aborted records through where two producers' transactions overlap.
const broker = require("kafkajs/src/broker").prototype;
const { fetch } = broker;
broker.fetch = async function (request: unknown) {
  const answer: { responses: { partitions: FetchedPartition[] }[] } = await fetch.call(this, request);
  for (const { partitions } of answer.responses) partitions.forEach(hideAborted);
  return answer;
};
