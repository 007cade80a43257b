/** The one spelling of an http or https address that Freshet uses, or undefined for anything else. */
export function normalizeUrl(href: string, base?: string): string | undefined {
  const url = URL.parse(href, base);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") return undefined;
  url.hash = "";
  return url.href;
}
