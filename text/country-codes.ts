const NOT_COUNTRIES = new Set(["EU", "EZ", "UN", "QO", "XA", "XB", "ZZ"]);
let regionNames: Intl.DisplayNames | undefined;

/** The ISO 3166-1 code for two letters, or "" if they name no country. */
export function countryCode(letters = ""): string {
  const code = letters.trim().toUpperCase();
  if (!/^[A-Z]{2}$/.test(code) || NOT_COUNTRIES.has(code)) return "";
  regionNames ??= new Intl.DisplayNames("en", { type: "region", fallback: "none" });
  if (!regionNames.of(code)) return "";
  return code === "UK" ? "GB" : code;
}
