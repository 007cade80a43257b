import { stat } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { openEmbeddedLog } from "../../platform/log/embedded.js";
import { scratchFolder } from "../support/scratch.js";
import { collect, KEYED, lag, logContract, numbered, soon } from "./contract.js";

async function open(folder?, options?) {
  const log = await openEmbeddedLog(folder ?? (await scratchFolder()), options);
  onTestFinished(() => log.close());
  return log;
}

logContract(open);

test("keeps what an absent group has not read across a restart, and never reuses an offset", async () => {
  const folder = await scratchFolder();
  const before = await openEmbeddedLog(folder);
  await (await collect(before, { group: "absent" })).stop();
  await before.close();

  const log = await openEmbeddedLog(folder);
  await collect(log);
  await log.append(numbered(KEYED, 0, 10));
  await soon(() => lag(log)).toBe(0);
  expect(await log.starts([KEYED])).toEqual({ [KEYED]: [0] });
  await collect(log, { group: "absent" });
  await soon(() => log.starts([KEYED])).toEqual({ [KEYED]: [10] });
  await log.close();

  const after = await open(folder);
  await after.append(numbered(KEYED, 10, 11));
  const seen = await collect(after);
  await soon(() => seen.batches.flat().map(({ offset }) => offset)).toEqual([10]);
});

test("a topic that no group reads keeps only its tail", async () => {
  const log = await open(undefined, { tailBytes: 1000 });
  await log.append(numbered(KEYED, 0, 50, 100));
  expect(await log.starts([KEYED])).toEqual({ [KEYED]: [40] });
});

test("the file stays far smaller than what passes through it", async () => {
  const folder = await scratchFolder();
  const log = await open(folder);
  await collect(log);
  for (let round = 0; round < 50; round++) {
    await log.append(numbered(KEYED, 0, 50, 5000 + ((round * 7919) % 25_000)));
    await soon(() => lag(log)).toBe(0);
  }
  expect((await stat(`${folder}/data.mdb`)).size).toBeLessThan(12 << 20);
});
