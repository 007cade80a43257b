const hostStart = (url: string) => url.indexOf("//") + 2;

/** With its port, of a URL in normal form. */
export const hostOf = (url: string): string => url.slice(hostStart(url), url.indexOf("/", hostStart(url)));

export const isHomePage = (url: string): boolean => /^[^/]*\/\/[^/]*\/(index\.\w+)?$/.test(url);

/** The same address with the other scheme, with or without `www.`, or both. */
export function twinsOf(url: string): string[] {
  const rest = url.slice(hostStart(url));
  const otherRest = rest.startsWith("www.") ? rest.slice(4) : `www.${rest}`;
  const [scheme, otherScheme] = url.startsWith("https:") ? ["https://", "http://"] : ["http://", "https://"];
  return [otherScheme + rest, scheme + otherRest, otherScheme + otherRest];
}
