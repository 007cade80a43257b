import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createCountryFinder } from "../../text/country.js";
import { scratchFolder } from "../support/scratch.js";

/** A MaxMind DB file of one node: addresses below 128.0.0.0 are in Norway, and the rest are unknown. */
function ipDatabase() {
  const encode = (value) => {
    if (typeof value === "string") return [0x40 + value.length, ...Buffer.from(value)];
    if (typeof value === "number") return [0xa1, value];
    return [0xe0 + Object.keys(value).length, ...Object.entries(value).flat().flatMap(encode)];
  };
  return Buffer.from([
    ...[0, 0, 17, 0, 0, 1],
    ...Buffer.alloc(16),
    ...encode({ country: { iso_code: "NO" } }),
    ...Buffer.from("\xab\xcd\xefMaxMind.com", "latin1"),
    ...encode({ node_count: 1, record_size: 24, ip_version: 4, build_epoch: 1 }),
  ]);
}

async function finderWith(content) {
  const path = join(await scratchFolder(), "countries.mmdb");
  await writeFile(path, content);
  return createCountryFinder(path);
}

test.each([
  [{ siteSetting: "fr", region: "AT", url: "https://a.de/" }, "FR"],
  [{ region: "AT", url: "https://a.de/" }, "AT"],
  [{ region: "ZZ", url: "https://a.co.uk/", address: "10.0.0.1" }, "GB"],
  [{ url: "https://a.gov.co/" }, "CO"],
  [{ url: "https://a.io/" }, ""],
  [{ url: "https://a.eu/" }, ""],
  [{ url: "https://a.com/", address: "::ffff:10.0.0.1" }, "NO"],
  [{ url: "https://a.com/", address: "192.0.2.1" }, ""],
  [{ url: "https://a.com/", address: "2001:db8::1" }, ""],
])("the country for %j is %j", async (clues, country) => {
  expect((await finderWith(ipDatabase())).countryOf(clues)).toBe(country);
});

test("a file that is no IP database is named in the error", async () => {
  await expect(finderWith("text")).rejects.toThrow(/countries\.mmdb as an IP database/);
});
