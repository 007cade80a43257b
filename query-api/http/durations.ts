const NAME = "freshet_http_request_duration_seconds";
const BOUNDS_MS = [0.5, 1, 2.5, 5, 10, 25, 100, 500, 2500, 10_000, Number.POSITIVE_INFINITY];
/** Any other is counted under the first of its hundred. */
const STATUSES = [200, 201, 202, 204, 300, 304, 308, 400, 401, 403, 404, 405, 413, 415, 422, 429, 500, 503];
/** A count for each bound, then the sum in microseconds. */
const ROW = BOUNDS_MS.length + 1;

/** A Prometheus histogram by route and status. It is not prom-client's, which could not be shared between threads. */
export class Durations {
  private readonly cells: BigUint64Array;
  private readonly routes: string[] = [];

  constructor(memory: SharedArrayBuffer) {
    this.cells = new BigUint64Array(memory);
  }

  /** Every thread must name the same routes in the same order. */
  observerOf(route: string): (status: number, ms: number) => void {
    const first = (this.routes.push(route) - 1) * STATUSES.length;
    return (status, ms) => {
      const known = STATUSES.includes(status) ? status : status - (status % 100);
      const row = (first + STATUSES.indexOf(known)) * ROW;
      Atomics.add(this.cells, row + BOUNDS_MS.findIndex((bound) => ms <= bound), 1n);
      Atomics.add(this.cells, row + ROW - 1, BigInt(Math.round(ms * 1000)));
    };
  }

  render(): string {
    const series = this.routes.flatMap((route) => STATUSES.map((status) => `route="${route}",status="${status}"`));
    const lines = series.flatMap((labels, at) => {
      const row = this.cells.slice(at * ROW, (at + 1) * ROW);
      if (row.every((cell) => cell === 0n)) return [];
      let count = 0n;
      const buckets = BOUNDS_MS.map((bound, bucket) => {
        count += row[bucket];
        return `${NAME}_bucket{${labels},le="${Number.isFinite(bound) ? bound / 1000 : "+Inf"}"} ${count}`;
      });
      return [...buckets, `${NAME}_sum{${labels}} ${Number(row[ROW - 1]) / 1e6}`, `${NAME}_count{${labels}} ${count}`];
    });
    return [`# HELP ${NAME} Time to answer a request.`, `# TYPE ${NAME} histogram`, ...lines, ""].join("\n");
  }
}
