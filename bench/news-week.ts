// Replays simulated weeks of news, with bursts planted among steady topics. The figures depend on no machine.
// Usage: node dist/bench/news-week.js [SEED]
import { percentile } from "./support/load.js";
import { replayWeek } from "./support/news-week.js";
import { printTable } from "./support/report.js";

const seed = Number(process.argv[2] ?? 1);
const percent = (share: number) => `${(100 * share).toFixed(share < 0.1 ? 2 : 1)}%`;

printTable(
  [
    ...["stories in the week", "bursts caught", "reaching first place", "minutes to catch, median", "p90"],
    ...["quiet queries disturbed", "one loud source reaching first place", "still above 0 a day later"],
  ],
  [200, 2000, 10_000].map((storiesADay) => {
    const week = replayWeek(seed, storiesADay);
    return [
      ...[week.stories, percent(week.caught), percent(week.clear)],
      ...[0.5, 0.9].map((share) => Math.round(percentile(week.minutesToCatch, share))),
      ...[week.disturbed, week.loudAndClear, week.lingering].map(percent),
    ];
  }),
);
