/** Threads that serve one port are given the same memory, and so keep one set of rate limits and metrics. */
export interface SharedCounts {
  requests: SharedArrayBuffer;
  submissions: SharedArrayBuffer;
  durations: SharedArrayBuffer;
  /** Keeps a client from choosing an address that is counted with somebody else's. */
  salt: string;
}

/** Memory that is never written to costs nothing. */
const mebibytes = (count: number) => new SharedArrayBuffer(count * 2 ** 20);

export const createSharedCounts = (): SharedCounts => ({
  requests: mebibytes(4),
  submissions: mebibytes(4),
  durations: mebibytes(1),
  salt: crypto.randomUUID(),
});
