import { normalizeEscapes, targetOf } from "./url.js";

/** A prefix in which `*` stands for any text, and a final `$` for the end, as in robots.txt. */
export interface Pattern {
  /** The literal text around each wildcard. */
  parts: string[];
  anchored: boolean;
}

/** A pattern spells a literal `*` or `$` as an escape, so both sides are compared in that spelling. */
export const comparable = (text: string): string => normalizeEscapes(text).replace(/[*$']/g, escapeOf);
const escapeOf = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

/** Each character of `text` is one byte. */
export function patternOf(text: string): Pattern {
  const anchored = text.endsWith("$");
  return { parts: (anchored ? text.slice(0, -1) : text).split(/\*+/).map(comparable), anchored };
}

/** Taking the first place where each part fits is always right, so nothing is tried twice. */
export function matches({ parts, anchored }: Pattern, target: string): boolean {
  let end = 0;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index] as string;
    if (index === 0 && !target.startsWith(part)) return false;
    const isLast = anchored && index > 0 && index === parts.length - 1;
    const start = target.indexOf(part, isLast ? Math.max(end, target.length - part.length) : end);
    if (start < 0) return false;
    end = start + part.length;
  }
  return !anchored || end === target.length;
}

/** A pattern from the settings: for the path if it starts with `/`, the whole URL if with a scheme, else for any part. */
export function urlPattern(text: string): (url: string) => boolean {
  const isPath = text.startsWith("/");
  const pattern = patternOf(Buffer.from(isPath || /^https?:/.test(text) ? text : `*${text}`).toString("latin1"));
  return (url) => matches(pattern, comparable(isPath ? targetOf(url) : url));
}
