import type { Link } from "../../schemas/page.js";
import { normalizeUrl } from "../../web/url.js";
import { MAX_ADDRESS_CHARACTERS, MAX_ANCHOR_CHARACTERS, MAX_LINK_CHARACTERS, MAX_LINKS } from "./limits.js";
import { tidy } from "./tidy.js";

/** An address that is only a way to a directory, then names which the normal form leaves as they are. */
const PLAIN_ADDRESS = /^((?:https?:\/\/[\w.:-]+)?\/|(?:\.\.?\/)*)(?:[\w-][\w.-]*(?:\/|$))+$/;

/** A page's distinct pairs of target and text. */
export class LinkList {
  readonly links: Link[] = [];
  private readonly targets = new Map<string, string | undefined>();
  /** Most targets have one text, which needs no map of its own. */
  private readonly byTarget = new Map<string, { first: Link; others?: Map<string, Link> }>();
  private readonly base: string;
  private characters = 0;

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
    // Parsing costs several times what joining does, and a page's links start from only a few directories.
    const lead = PLAIN_ADDRESS.exec(href)?.[1];
    const directory = lead === undefined ? undefined : this.resolve(lead || "./");
    const url = directory ? directory + href.slice(lead?.length) : normalizeUrl(href, this.base);
    this.targets.set(href, url);
    this.characters += (url ?? this.base).length;
    return url;
  }

  private isFull(): boolean {
    return Math.max(this.links.length, this.targets.size) >= MAX_LINKS || this.characters > MAX_LINK_CHARACTERS;
  }

  add(href: string, spelledText = "", nofollow = false, inMenu = false, isContext = false): void {
    const hash = href.indexOf("#");
    if (hash === 0 || href === "" || this.isFull()) return;
    const url = this.resolve(hash < 0 ? href : href.slice(0, hash));
    if (url === undefined || (hash > 0 && url === this.pageUrl)) return;
    const text = tidy(spelledText, MAX_ANCHOR_CHARACTERS);
    const known = this.byTarget.get(url);
    const twin = known?.first.text === text ? known.first : known?.others?.get(text);
    if (twin) {
      twin.nofollow &&= nofollow;
      twin.inMenu &&= inMenu;
      twin.isContext &&= isContext;
      return;
    }
    const link = { url, text, nofollow, inMenu, isContext };
    this.links.push(link);
    if (known) this.characters += url.length;
    if (known) known.others = (known.others ?? new Map()).set(text, link);
    else this.byTarget.set(url, { first: link, others: undefined });
  }
}
