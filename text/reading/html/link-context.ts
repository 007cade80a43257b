/** Such as "Section 9.3", "[4]" and "click here", which leave it to their sentence to say what they lead to. */
const VAGUE =
  /^\s*(?:(?:\p{L}+\.?\s)?\[?(?:[A-Z]\.)?[\d.]*\d\]?|(?:(?:click|see|read|learn)\s)?(?:here|more|this(?:\s(?:page|link))?))\s*$/iu;
const LONGEST_VAGUE = 24;
/** In characters. */
const REACH = { before: 80, after: 60 };

/** The whole words around a link that starts at `start` in a block, or "" if the link speaks for itself. */
export function contextOf(linkText: string, block: string, start: number): string {
  if (linkText.length > LONGEST_VAGUE || block.length <= linkText.length || !VAGUE.test(linkText)) return "";
  const end = start + linkText.length;
  const [from, to] = [start - REACH.before, end + REACH.after];
  let context = `${block.slice(Math.max(0, from), start)} ${block.slice(end, to)}`;
  if (from > 0) context = context.replace(/^\S*/, "");
  if (to < block.length) context = context.replace(/\S*$/, "");
  return /\p{L}{3}/u.test(context) ? context : "";
}
