import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Unavailable } from "../../platform/errors.js";
import { freePort } from "../../scripts/services/server.mjs";
import { collect, KEYED, lag, logContract, numbered, soon } from "../log/contract.js";
import { scratchFolder } from "../support/scratch.js";
import { kafkaAdmin, kafkaLog, otherKafka, ownKafka } from "./servers.js";

logContract(kafkaLog);

test("a batch that outlasts the session is handled once, even when another reader joins", async () => {
  const log = kafkaLog();
  const slow = await collect(log, { handle: () => sleep(8000) });
  await log.append(numbered(KEYED, 0, 1));
  await soon(() => slow.numbers()).toEqual([0]);
  const other = await collect(log);
  await soon(() => lag(log)).toBe(0);
  expect([...slow.numbers(), ...other.numbers()]).toEqual([0]);
});

test("other producers' transactions leave no lag, and aborted ones are not read, even if they overlap", async () => {
  const log = kafkaLog();
  await log.ends([KEYED]);
  const producers = ["a", "b"].map((id) =>
    otherKafka().producer({ transactionalId: log.prefix + id, maxInFlightRequests: 1, idempotent: true }),
  );
  async function sending(producer, value) {
    await producer.connect();
    const transaction = await producer.transaction();
    await transaction.send({ topic: log.prefix + KEYED, messages: [{ value, partition: 0 }] });
    return transaction;
  }
  const [first, second] = [await sending(producers[0], "1"), await sending(producers[1], "2")];
  await second.abort();
  await first.abort();
  await (await sending(producers[0], "3")).commit();
  for (const producer of producers) await producer.disconnect();
  const seen = await collect(log);
  await soon(() => seen.numbers()).toEqual([3]);
  await soon(() => lag(log)).toBe(0);
});

test("fits its requests to a topic that was made with a lower limit, and names that for a record past it", async () => {
  const log = kafkaLog();
  const configEntries = [{ name: "max.message.bytes", value: "100000" }];
  await (await kafkaAdmin()).createTopics({ topics: [{ topic: log.prefix + KEYED, configEntries }] });
  await log.append(numbered(KEYED, 0, 500, 1000));
  expect(await lag(log)).toBe(500);
  const error = await log.append(numbered(KEYED, 0, 1, 200_000)).catch((thrown) => thrown);
  expect(error.message).toMatch(/max.message.bytes of .*pages.links/);
  expect(error).not.toBeInstanceOf(Unavailable);
});

test("refuses a record over the limit for good, and takes one just under it", async () => {
  const log = kafkaLog({ max_message_mb: 1 });
  await log.append(numbered(KEYED, 0, 3, (1 << 20) - 200));
  const error = await log.append(numbered(KEYED, 0, 1, 1 << 20)).catch((thrown) => thrown);
  expect(error.message).toMatch(/max_message_mb/);
  expect(error).not.toBeInstanceOf(Unavailable);
});

test("signs in over TLS, and names a wrong password or an unknown authority", async () => {
  const folder = await scratchFolder();
  const [key, cert, both] = ["key", "cert", "both"].map((name) => `${folder}/${name}.pem`);
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=kafka -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  writeFileSync(both, Buffer.concat([readFileSync(key), readFileSync(cert)]));
  const port = await freePort();
  const login = 'org.apache.kafka.common.security.plain.PlainLoginModule required user_owl="hoot";';
  const properties = {
    "ssl.keystore.type": "PEM",
    "ssl.keystore.location": both,
    "sasl.enabled.mechanisms": "PLAIN",
    "listener.name.sasl_ssl.plain.sasl.jaas.config": login,
  };
  await (await ownKafka({ listeners: { SASL_SSL: port }, properties })).start();
  const sasl = { mechanism: "plain", username: "owl" };
  const right = { brokers: `127.0.0.1:${port}`, tls: { ca_file: cert }, sasl, password: "hoot" };
  const log = kafkaLog(right);
  await soon(() => lag(log)).toBe(0);
  await log.append(numbered(KEYED, 0, 5));
  expect(await lag(log)).toBe(5);
  await expect(kafkaLog({ ...right, password: "wrong" }).ends([KEYED])).rejects.toThrow(/Kafka: .*password/);
  await expect(kafkaLog({ ...right, tls: {} }).ends([KEYED])).rejects.toThrow(/Kafka: .*certificate/);
});
