import { escapeUTF8 } from "entities/escape";

/** Markup in which every value has been escaped. */
export class Html {
  constructor(private readonly markup: string) {}

  toString(): string {
    return this.markup;
  }
}

/** False, null and undefined render as nothing, so that `condition && html`…`` reads well. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.toString();
  if (Array.isArray(content)) return content.map(render).join("");
  return content === false || content === null || content === undefined ? "" : escapeUTF8(String(content));
}

/** Attribute values must be quoted. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(parts.reduce((markup, part, at) => markup + render(values[at - 1]) + part));

/** A snippet is escaped already, but may have come from another node: only its marks are let through. */
export const snippetHtml = (snippet: string): Html => new Html(snippet.replace(/<(?!\/?mark>)/g, "&lt;"));

/** A crawled address as a link's target: never a script. */
export const webAddress = (url: string): string => (/^https?:\/\//i.test(url) ? url : "#");

export const options = (choices: Iterable<readonly [value: string, label: string]>, chosen?: string): Html[] =>
  Array.from(
    choices,
    ([value, label]) => html`<option value="${value}"${value === chosen && html` selected`}>${label}</option>`,
  );
