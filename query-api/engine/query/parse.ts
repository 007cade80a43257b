import { isAscii } from "../../../text/analysis/fold.js";

export const MAX_QUERY_LENGTH = 2000;
/** Past this, the rest are left out. */
const MAX_OPERATORS = 16;

export interface Clause {
  text: string;
  quoted: boolean;
  inTitle: boolean;
}

export type Condition = { negated: boolean } & (
  | { kind: "site" | "lang" | "filetype"; value: string }
  | { kind: "before" | "after"; time: number }
);

export interface ParsedQuery {
  /** Each is one clause, or several that were joined by OR. */
  groups: Clause[][];
  excluded: Clause[];
  conditions: Condition[];
}

const OPERATORS = "site|lang|filetype|intitle|before|after";
const QUOTES = /[“”„«»＂]/g;
const WIDE_COLON = /(?<=(?:^|[\s(])-?[a-z]+)：/gi;
/** A command's option or a negative number, which nobody means to leave out. */
const SIGNED = /^(?:[a-z]|\d{1,3}(?:\.\d+)?)[.,;:)]*$/i;
/** A quotation mark that follows a digit and closes no phrase stands for inches. Brackets mean nothing. */
const PART = new RegExp(
  String.raw`(?:\(+(?=-?(?:${OPERATORS}):))?(-(?=[\p{L}\p{N}_"]))?(?:(${OPERATORS}):(?=\S))?(?:"([^"]*)"?|([^\s"]+(?:(?<=\d)")?))`,
  "giu",
);

function startOfDate(text: string): number | undefined {
  const [, year, month = "1", day = "1"] = /^(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?$/.exec(text) ?? [];
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  return date.getUTCMonth() === Number(month) - 1 ? date.getTime() : undefined;
}

/** Less the punctuation or the closing bracket of the text around it. */
function bareValue(word: string): string {
  const closers = word.includes("(") ? ",;.?!" : ",;.?!)";
  let end = word.length;
  while (end > 1 && closers.includes(word[end - 1])) end--;
  return word.slice(0, end);
}

function conditionOf(kind: string, value: string, negated: boolean): Condition | undefined {
  if (kind === "site" || kind === "lang" || kind === "filetype") return { kind, value, negated };
  if (kind !== "before" && kind !== "after") return undefined;
  const time = startOfDate(value);
  return time === undefined ? undefined : { kind, time, negated };
}

function addWithinLimit<Item>(items: Item[], item: Item): void {
  if (items.length < MAX_OPERATORS) items.push(item);
}

/** Operators as an ASCII keyboard types them. */
export const withPlainSigns = (q: string): string =>
  isAscii(q) ? q : q.toWellFormed().normalize().replace(QUOTES, '"').replace(WIDE_COLON, ":");

/** Any string is a query: what is not a well-formed operator is searched for as words. */
export function parseQuery(q: string): ParsedQuery {
  const query: ParsedQuery = { groups: [], excluded: [], conditions: [] };
  const plain = withPlainSigns(q.slice(0, MAX_QUERY_LENGTH));
  const parts: RegExpExecArray[] = [];
  for (let part = PART.exec(plain); part; part = PART.exec(plain)) parts.push(part);
  let afterClause = false;
  let joining = false;
  for (let at = 0; at < parts.length; at++) {
    const { 0: whole, 1: minus, 2: operator, 3: phrase, 4: word } = parts[at];
    if (whole === "OR" && at > 0 && at < parts.length - 1) {
      joining = afterClause;
      continue;
    }
    const kind = operator?.toLowerCase();
    const condition = kind && conditionOf(kind, phrase ?? bareValue(word), minus !== undefined);
    const inTitle = kind === "intitle";
    const clause = { text: kind && !inTitle ? whole : (phrase ?? word), quoted: phrase !== undefined, inTitle };
    const excludes = minus !== undefined && (kind !== undefined || clause.quoted || !SIGNED.test(word));
    if (condition) addWithinLimit(query.conditions, condition);
    else if (excludes) addWithinLimit(query.excluded, clause);
    else if (joining) query.groups[query.groups.length - 1].push(clause);
    else query.groups.push([clause]);
    afterClause = !condition && !excludes;
    joining = false;
  }
  // With nothing to take it away from, "-rf" is a command's option.
  if (query.groups.length + query.conditions.length === 0)
    query.groups = query.excluded.splice(0).map((clause) => [clause]);
  return query;
}
