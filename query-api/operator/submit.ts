import { messageOf } from "../../platform/errors.js";
import { OPERATOR, taskFor } from "../../schemas/records/crawl.js";
import { isPrivateAddress, literalAddress } from "../../web/addresses.js";
import { type CrawlRules, OUT_OF_SCOPE } from "../../web/scope/crawl-rules.js";
import { hostOf, parseUserUrl } from "../../web/url.js";
import type { Submission } from "../operations.js";

const PRIVATE = "It is a private address on an origin that was not added as a source.";

function refusalOf(url: string, rules: CrawlRules, anonymous: boolean): string | undefined {
  if (anonymous && !rules.siteOf(url)) return OUT_OF_SCOPE;
  // A name is checked when it is connected to; an address can be told at once.
  const host = hostOf(url);
  const isPrivate = literalAddress(host) ? isPrivateAddress(host) : /(^|\.)localhost$/.test(host);
  if (isPrivate && !rules.allowsPrivate(url)) return PRIVATE;
  return rules.refusalOf(taskFor({ url, sponsors: [OPERATOR] }));
}

/** Sorts submitted text into URLs that may be fetched, in normal form, and the rest with their reasons. */
export function sortSubmitted(texts: string[], rules: CrawlRules, anonymous: boolean) {
  const urls: string[] = [];
  const rejected: Submission["rejected"] = [];
  for (const text of texts) {
    try {
      const url = parseUserUrl(text);
      const reason = refusalOf(url, rules, anonymous);
      if (reason) rejected.push({ url: text, reason });
      else urls.push(url);
    } catch (error) {
      rejected.push({ url: text, reason: messageOf(error) });
    }
  }
  return { urls, rejected };
}
