import { countryCode } from "../../text/country-codes.js";

// Formatters are made at first use: each loads locale data, which start-up should not wait for.
function lazy<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

const numbers = lazy(() => new Intl.NumberFormat("en"));
const days = lazy(() => new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" }));
const ages = lazy(() => new Intl.RelativeTimeFormat("en"));
const languages = lazy(() => new Intl.DisplayNames("en", { type: "language" }));

export const formatNumber = (value: number): string => numbers().format(value);
export const formatDay = (ms: number): string => days().format(ms);
export const languageName = (code: string): string => (/^[a-z]{2,3}$/.test(code) && languages().of(code)) || code;

export function formatAge(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return ages().format(-minutes, "minute");
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? ages().format(-hours, "hour") : ages().format(-Math.floor(hours / 24), "day");
}

/** Names by code, in the order of the names. */
export const countries = lazy(() => {
  const names = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const named = letters
    .flatMap((first) => letters.map((second) => first + second))
    .filter((code) => countryCode(code) && new Intl.Locale(`und-${code}`).region === code)
    .map((code): [string, string] => [code, names.of(code) ?? code]);
  return new Map(named.sort(([, a], [, b]) => a.localeCompare(b, "en")));
});
