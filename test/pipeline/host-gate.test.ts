import { expect, onTestFinished, test, vi } from "vitest";
import { HostGate } from "../../streams/fetch/host-gate.js";

const ticket = { priority: 0, delayMs: 250, perHost: 2, isWanted: () => true };

test.each([
  ["its answer", 100, 350],
  ["its start, doubled, while it has no answer", 9000, 500],
])("the gap after a request counts from %s", async (_, answeredAt, expected) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const began = performance.now();
  const gate = new HostGate(Number.NEGATIVE_INFINITY);
  const first = await gate.turn(ticket);
  setTimeout(() => first.done({ verdict: "fine", tookMs: answeredAt }), answeredAt);
  const second = gate.turn(ticket).then(() => performance.now() - began);
  await vi.runAllTimersAsync();
  expect(await second).toBe(expected);
});

test.each([
  ["a rate limit by the minute is sat out", "limited", 60_000, [true, true, false]],
  ["a longer one is not", "limited", 900_000, [false]],
  ["nor is an outage", "throttled", 60_000, [false]],
])("%s", async (_, verdict, retryAfterMs, expected) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const gate = new HostGate(Number.NEGATIVE_INFINITY);
  const gotTurns = [];
  for (let turn = await gate.turn(ticket); turn.done; gotTurns.push("done" in turn)) {
    turn.done({ verdict, tookMs: 1, retryAfterMs });
    [turn] = await Promise.all([gate.turn(ticket), vi.runAllTimersAsync()]);
  }
  expect(gotTurns).toEqual(expected);
});
