import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { kafkaServer } from "../../scripts/services/kafka.mjs";
import { freePort } from "../../scripts/services/server.mjs";

/** One broker for the tests that do it no harm, each under its own prefix. FRESHET_KAFKA_BROKERS names another. */
export default async function setup({ provide }) {
  if (process.env.FRESHET_KAFKA_BROKERS) return provide("brokers", process.env.FRESHET_KAFKA_BROKERS);
  const folder = await mkdtemp(join(tmpdir(), "freshet-test-"));
  const kafka = await (await kafkaServer({ folder, port: await freePort() })).start();
  provide("brokers", kafka.address);
  return async () => {
    await kafka.stop();
    await rm(folder, { recursive: true, force: true });
  };
}
