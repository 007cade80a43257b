import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import kafkajs from "kafkajs";
import { expect, inject, test } from "vitest";
import { Unavailable } from "../../platform/errors.js";
import { freePort } from "../../scripts/services/server.mjs";
import { collect, KEYED, lag, logContract, numbered, soon } from "../log/contract.js";
import { scratchFolder } from "../support/scratch.js";
import { kafkaLog, ownKafka } from "./servers.js";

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

test("another producer's transactions leave no lag, and an aborted one is not read", async () => {
  const log = kafkaLog();
  const seen = await collect(log);
  const kafka = new kafkajs.Kafka({ brokers: inject("brokers").split(","), logLevel: kafkajs.logLevel.NOTHING });
  const producer = kafka.producer({ transactionalId: log.prefix, maxInFlightRequests: 1, idempotent: true });
  await producer.connect();
  for (const [value, end] of [
    ["1", "abort"],
    ["2", "commit"],
  ]) {
    const transaction = await producer.transaction();
    await transaction.send({ topic: log.prefix + KEYED, messages: [{ value }] });
    await transaction[end]();
  }
  await producer.disconnect();
  await soon(() => seen.numbers()).toEqual([2]);
  await soon(() => lag(log)).toBe(0);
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
