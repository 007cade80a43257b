import type { Block } from "../../schemas/page.js";
import { primaryLanguage } from "../language-codes.js";

interface Locale {
  language: string;
  region: string;
  /** ISO 15924, as declared or as is usual for the language. */
  script: string;
}

const SAMPLE_CHARACTERS = 400;
const SAMPLE_PIECES = 5;
const ENOUGH_LETTERS = /^(?:\P{L}*\p{L}){12}/u;
/** Words that are frequent in English and in no other language. */
const ENGLISH_WORD = /\b(?:the|and|of|that|this|these|with|which|from|can|not|you|it|when|if|be|has|have)\b/gi;
const ENGLISH = { leastWords: 5, charactersEach: 70 };
const ACCENTED = /[\xc0-\u1fff\u3040-\ud7ff]/;
const NOT_LATIN = /[^\P{L}\p{Script=Latin}]/gu;
const SCRIPTS_OF = new Map([
  ["Jpan", ["Hani", "Hira", "Kana"]],
  ["Kore", ["Hang", "Hani"]],
  ["Hans", ["Hani"]],
  ["Hant", ["Hani"]],
]);

/** Reads a tag such as "pt-BR" or "pt_BR". A list of several languages declares none. */
function parseLocale(spelling: string): Locale | undefined {
  const tag = /^([a-z]{2,3}(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?)(?:[-_.@][^,]*)?$/i.exec(spelling.trim())?.[1];
  if (!tag) return undefined;
  const locale = new Intl.Locale(tag.replaceAll("_", "-"));
  const { script } = locale.maximize();
  if (locale.language?.length !== 2 || !script) return undefined;
  const region = locale.region?.length === 2 ? locale.region : "";
  return {
    language: primaryLanguage(locale.language),
    region: region === "UK" ? "GB" : region,
    script,
  };
}

const locales = new Map<string, Locale | undefined>();

function localeOf(spelling: string): Locale | undefined {
  if (!spelling || spelling.length > 12) return spelling ? parseLocale(spelling) : undefined;
  if (locales.size > 1_000) locales.clear();
  if (!locales.has(spelling)) locales.set(spelling, parseLocale(spelling));
  return locales.get(spelling);
}

/** A little text from places spread over the page, sentences for choice. */
function sampleOf(blocks: Block[], title: string): string {
  const content = blocks.filter((block) => block.role !== "boilerplate");
  const sentences = content.filter((block) => block.text.length >= 60);
  const source = sentences.length > 0 ? sentences : content.length > 0 ? content : blocks;
  const pieces = Math.min(source.length, source === sentences ? SAMPLE_PIECES : 4 * SAMPLE_PIECES);
  const picked = Array.from({ length: pieces }, (_, at) => source[Math.floor((at * source.length) / pieces)]);
  const sample = picked.map(({ text }) => text.slice(0, SAMPLE_CHARACTERS / pieces)).join(" ");
  return (sample.length < 100 ? `${sample} ${title.slice(0, 100)}` : sample).toWellFormed();
}

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/**
 * Whether the text is plainly in another script than the declared language's. Latin letters never say so alone,
 * since names and code are written in them everywhere, unless the page has not one letter of its own script.
 */
function contradicts(sample: string, blocks: Block[], { script }: Locale): boolean {
  if (script === "Latn")
    return /[\u0370-\uffff]/.test(sample) && 2 * countOf(sample, NOT_LATIN) > countOf(sample, /\p{L}/gu);
  let own: RegExp;
  try {
    own = new RegExp((SCRIPTS_OF.get(script) ?? [script]).map((name) => `\\p{Script=${name}}`).join("|"), "u");
  } catch {
    return false; // A script that Unicode does not know cannot be checked.
  }
  return !own.test(sample) && !blocks.some((block) => block.role === "body" && own.test(block.text));
}

/** The detector's tables take 40 MB in each thread, which a site in English can do without. */
function isPlainlyEnglish(sample: string): boolean {
  const telling = countOf(sample, ENGLISH_WORD);
  return telling >= ENGLISH.leastWords && telling * ENGLISH.charactersEach >= sample.length && !ACCENTED.test(sample);
}

export const loadDetector = () => import("eld/extrasmall");

async function detect(sample: string): Promise<string> {
  if (isPlainlyEnglish(sample)) return "en";
  if (!ENOUGH_LETTERS.test(sample)) return "";
  const { eld } = await loadDetector();
  const result = eld.detect(sample);
  if (!result.isReliable()) return "";
  // The detector has one name for Malay and Indonesian, and the web has far more of the second.
  return result.language === "ms" ? "id" : result.language;
}

/** The language of a text and the region that goes with it, given the tags that it declares, most trusted first. */
export async function languageOf(
  tags: string[],
  blocks: Block[],
  title: string,
): Promise<{ language: string; region: string }> {
  const stated = tags.flatMap((tag) => localeOf(tag) ?? []);
  const declared = stated.at(0);
  const sample = sampleOf(blocks, title);
  const trusted = declared && !contradicts(sample, blocks, declared);
  const language = trusted ? declared.language : (await detect(sample)) || (declared?.language ?? "");
  return { language, region: stated.find((locale) => locale.language === language && locale.region)?.region ?? "" };
}
