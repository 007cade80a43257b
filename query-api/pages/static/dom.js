/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * Strings become text nodes, so nothing that is shown can be markup.
 * @template {Element} T
 * @param {T} node @param {Attributes} attributes @param {Child[]} children
 */
export function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  const shown = children.filter((child) => child || child === 0);
  node.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** A link to a crawled address, which is never a script. @param {string} url @param {Child} label */
export const webLink = (url, label) => element("a", /^https?:\/\//i.test(url) ? { href: url } : {}, label || url);
