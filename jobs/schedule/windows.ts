/** The most URLs that all fetchers hold at once. */
export const MOST_LEASED = 50_000;
export const WIDEST_WINDOW = 4096;
const FIRST_WINDOW = 48;

export interface HostState {
  host: string;
  waiting: number;
  leased: number;
  /** Visits lately leased and already done: a measure of the host's pace. */
  recent: number;
}

/** How many more URLs to hand each host: about what it has just shown it can take. Hosts come most urgent first. */
export function allowances(hosts: readonly HostState[]): number[] {
  const floor = Math.max(2, Math.min(FIRST_WINDOW, Math.floor(MOST_LEASED / 2 / hosts.length)));
  let room = MOST_LEASED - hosts.reduce((sum, { leased }) => sum + leased, 0);
  return hosts.map(({ waiting, leased, recent }) => {
    const window = Math.min(WIDEST_WINDOW, Math.max(floor, recent * 2));
    const allowance = Math.max(0, Math.min(waiting, window - leased, room));
    room -= allowance;
    return allowance;
  });
}
