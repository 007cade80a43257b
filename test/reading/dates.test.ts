import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDate } from "../../text/dates.js";

test.each([
  "2024-03-15T14:30:00Z",
  "2024-03-15t16:30:00.000+02:00",
  "2024-03-15 09:30 -0500",
  "2024-03-15T15:30:00+01:00[Europe/Paris]",
  "2024-03-15 14:30:00",
  "2024-03-15 20:00:00 +0530 IST",
  "20240315T143000Z",
  "Fri, 15 Mar 2024 14:30:00 GMT",
  "Friday, 15-Mar-24 10:30:00 EDT",
  "Fri, 15 Mar 2024 15:30:00 +0100 (CET)",
  "Fri Mar 15 14:30:00 UTC 2024",
  "Fri Mar 15 2024 23:30:00 GMT+0900 (Japan Standard Time)",
  "March 15th, 2024 at 2:30 p.m.",
  "  15 March 2024,\n14:30 ",
  "15. März 2024 um 15:30 MEZ",
  "15. März 2024, 14:30 Uhr",
  "vendredi 15 mars 2024 à 14h30",
  "15 de marzo de 2024 14:30",
  "15 марта 2024 г. 17:30 MSK",
  "2024年3月15日 23:30 JST",
  "15.03.2024 14:30",
  "3/15/2024 2:30 PM",
])("%j is read", (spelling) => {
  expect(parseDate(spelling)).toBe(Date.UTC(2024, 2, 15, 14, 30));
});

test.each([
  "",
  "soon",
  "01/02/2024",
  "2023-02-29",
  "2024-13-01",
  "2024-03-15T25:00Z",
  "15 Mar 2024 10:00 XYZ",
  "12345",
])("%j is no date, or could be two", (spelling) => {
  expect(parseDate(spelling)).toBeUndefined();
});

test("any moment comes back from the spellings that JavaScript writes", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e9 }), (seconds) => {
      const date = new Date(seconds * 1000);
      const english = date.toLocaleString("en-US", { dateStyle: "full", timeStyle: "long", timeZone: "UTC" });
      for (const text of [date.toISOString(), date.toUTCString(), english]) expect(parseDate(text)).toBe(+date);
    }),
  );
});

test("any text gives a valid moment or none", () => {
  const pieces = [
    ..."0123456789-/.:,+ TZ()年",
    "2024",
    "12",
    "Mar",
    "pm",
    "GMT",
    "constructor",
    "\ud800",
    " ".repeat(90),
  ];
  const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 16, size: "max" }).map((all) => all.join(""));
  fc.assert(
    fc.property(soup, (text) => new Date(parseDate(text) ?? 0).toISOString() !== ""),
    { numRuns: 10_000 },
  );
  expect(parseDate("(1".repeat(1_000_000))).toBeUndefined();
});
