import { expect, onTestFinished, test, vi } from "vitest";
import { Unavailable } from "../../platform/errors.js";
import { Persistence } from "../../platform/runner/persist.js";

test("an outage is logged at its start, at a new cause after a minute, and at its end", async () => {
  const lines = [];
  const log = (line) => lines.push(line.replace(/ \(.*/, ""));
  const clock = vi.spyOn(performance, "now");
  onTestFinished(() => clock.mockRestore());
  const tries = [
    [0, "refused"],
    [1, "reset"],
    [61, "wrong password"],
    [200, "wrong password"],
  ];
  await new Persistence({ error: log, info: log }, new AbortController().signal).retry(async () => {
    const [seconds, cause] = tries.shift() ?? [];
    if (!cause) return;
    clock.mockReturnValue(seconds * 1000);
    throw new Unavailable(`Kafka: ${cause}`);
  });
  expect(lines).toEqual(["Kafka: refused", "Kafka: wrong password", "Kafka: working again"]);
});
