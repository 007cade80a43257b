import { memo } from "../../../text/analysis/memo.js";
import { meets } from "../query/plan.js";
import { placeOfPhrase } from "../ranking/phrases.js";
import type { Ranked, Search } from "../ranking/rank.js";
import { shareMet } from "../ranking/scorer.js";
import { ByteWriter, runOf, SLACK } from "../storage/bytes.js";
import { explain } from "./explanation.js";
import { binaryJson } from "./found.js";

const URL = runOf('{"url":"');
const TITLE = runOf('","title":"');
const SNIPPET = runOf('","snippet":"');
const SCORE = runOf('","score":');
const UNDATED = runOf("null");
const SECTION = { title: runOf(',"section":{"title":"'), url: runOf('","url":"'), hash: runOf("#"), end: runOf('"}') };

const languageFields = memo(500, (language) => runOf(`,"language":${binaryJson(language || null)},"published_at":`));

// Searches are synchronous, and share these.
const json = new ByteWriter();
const coverage = new ByteWriter();

/** A list of `Hit`s, as `Found` holds it. */
export function hitsOf(search: Search, pages: Ranked[]): string {
  const wanted: number[] = [];
  for (const { hashes } of search.plan.words) for (const hash of hashes) wanted.push(hash);
  search.snippets.want(wanted);
  const now = Date.now();
  json.length = 0;
  json.binary("[");
  for (let at = 0; at < pages.length; at++) {
    const page = pages[at];
    if (at === 0 || page.mask !== pages[at - 1].mask || page.saying !== pages[at - 1].saying)
      noteCoverage(search, page);
    if (at > 0) json.binary(",");
    writeHit(search, page, now);
  }
  json.binary("]");
  return json.buffer.toString("latin1", 0, json.length);
}

function writeHit(search: Search, page: Ranked, now: number): void {
  const { request, table, snippets } = search;
  const { slot } = page;
  const position = placeOfPhrase(search.plan, slot, page.position, table.catalog);
  const stored = table.stored(slot);
  const publishedAt = table.publishedBy(slot, now);
  json.run(URL).run(stored.url).run(TITLE).run(stored.titleJson).run(SNIPPET);
  snippets.write(stored, position, json);
  json.run(SCORE).binary(String(page.score));
  json.run(languageFields(table.profiles[table.profile[slot]].language));
  if (publishedAt) json.binary(`"${new Date(publishedAt).toISOString()}"`);
  else json.run(UNDATED);
  json.run({ words: coverage.words, at: 0, length: coverage.length });
  if (stored.fragment.length > 0 && position > 0) {
    json.run(SECTION.title).run(stored.sectionTitle);
    json.run(SECTION.url).run(stored.url).run(SECTION.hash).run(stored.fragment).run(SECTION.end);
  }
  json.binary(request.explain ? `,"explanation":${binaryJson(explain(search, page))}}` : "}");
}

/** The fields that hits with the same words share. */
function noteCoverage({ plan, request }: Search, { mask, saying }: Ranked): void {
  const missing: string[] = [];
  for (const need of plan.needs) if (!meets(need, mask)) missing.push(need.label);
  if (plan.saying?.label && saying === 0 && request.sort !== "date") missing.push(plan.saying.label);
  const completeness = Math.round(100 * shareMet(plan.needs, mask)) / 100;
  coverage.length = 0;
  coverage.utf8(`,"fresh":false,"completeness":${completeness},"missing":${JSON.stringify(missing)}`);
  coverage.reserve(SLACK);
}
