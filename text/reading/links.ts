import type { Link } from "../../schemas/page.js";
import { normalizeUrl } from "../../web/url.js";
import { MAX_ADDRESS_CHARACTERS, MAX_ANCHOR_CHARACTERS, MAX_LINKS } from "./limits.js";
import { tidy } from "./tidy.js";

/** A page's distinct pairs of target and text. */
export class LinkList {
  readonly links: Link[] = [];
  private readonly targets = new Map<string, string | undefined>();
  private readonly byTarget = new Map<string, Map<string, Link>>();
  private readonly base: string;

  constructor(
    private readonly pageUrl: string,
    baseHref = "",
  ) {
    const base = baseHref && baseHref.length <= MAX_ADDRESS_CHARACTERS ? URL.parse(baseHref, pageUrl) : null;
    this.base = base?.protocol.startsWith("http") ? base.href : pageUrl;
  }

  /** The normal form of an address written on this page. */
  resolve(href: string): string | undefined {
    if (href.length > MAX_ADDRESS_CHARACTERS) return undefined;
    if (this.targets.has(href)) return this.targets.get(href);
    const url = normalizeUrl(href, this.base);
    this.targets.set(href, url);
    return url;
  }

  add(href: string, spelledText = "", nofollow = false, inMenu = false): void {
    const hash = href.indexOf("#");
    if (hash === 0 || href === "" || Math.max(this.links.length, this.targets.size) >= MAX_LINKS) return;
    const url = this.resolve(hash < 0 ? href : href.slice(0, hash));
    if (url === undefined || (hash > 0 && url === this.pageUrl)) return;
    const text = tidy(spelledText, MAX_ANCHOR_CHARACTERS);
    let byText = this.byTarget.get(url);
    if (!byText) {
      byText = new Map();
      this.byTarget.set(url, byText);
    }
    const twin = byText.get(text);
    if (twin) {
      twin.nofollow &&= nofollow;
      twin.inMenu &&= inMenu;
    } else {
      const link = { url, text, nofollow, inMenu };
      byText.set(text, link);
      this.links.push(link);
    }
  }
}
