import { expect, test } from "vitest";
import { UserError } from "../../platform/errors.js";
import { isPrivateAddress, isPrivateHost } from "../../web/addresses.js";

const PRIVATE = `0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.0.0.8 192.168.1.1 198.18.0.1
  203.0.113.5 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 [::1] ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1
  2002:a00:1:: 2001::1 2001:db8::1 fc00::1 fe80::1%eth0 fec0::1 ff02::1 nonsense`.split(/\s+/);

test("only public unicast addresses are not private", () => {
  expect(PRIVATE.filter((ip) => !isPrivateAddress(ip))).toEqual([]);
  expect(["11.0.0.1", "172.32.0.1", "2a00:1::1", "64:ff9b::b00:1"].filter(isPrivateAddress)).toEqual([]);
});

test("a host is private if any of its addresses is", async () => {
  expect(await isPrivateHost("a.test", async () => ["11.0.0.1"])).toBe(false);
  expect(await isPrivateHost("a.test", async () => ["11.0.0.1", "10.0.0.1"])).toBe(true);
  expect(await isPrivateHost("[::1]", async () => [])).toBe(true);
});

test("a host that does not resolve is the user's to fix", async () => {
  await expect(isPrivateHost("a.test", () => Promise.reject(new Error("no")))).rejects.toThrow(UserError);
  await expect(isPrivateHost("a.test", async () => [])).rejects.toThrow(/a\.test does not resolve/);
});
