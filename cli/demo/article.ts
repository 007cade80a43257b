import { html } from "../../query-api/pages/html.js";

/** A line of `text` is a paragraph, or a heading if it starts with "# ". `[words](path)` is a link. */
export interface Article {
  path: string;
  title: string;
  text: string;
  language?: string;
  publishedAt?: number;
}

const LINK = /\[([^\]]+)\]\(([^)]+)\)/;

function linked(line: string) {
  const parts = line.split(LINK);
  return parts.map((part, at) => [part, html`<a href="${parts[at + 1]}">${part}</a>`, ""][at % 3]);
}

function blockOf(line: string) {
  if (!line.startsWith("# ")) return html`<p>${linked(line)}</p>`;
  const heading = line.slice(2);
  return html`<h2 id="${heading.toLowerCase().replaceAll(" ", "-")}">${heading}</h2>`;
}

export function pageOf({ title, text, language = "en", publishedAt }: Article, siteName: string): string {
  const date = publishedAt && new Date(publishedAt).toISOString();
  return String(html`<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
${date ? html`<meta property="article:published_time" content="${date}">` : ""}
<style>:root { color-scheme: light dark } body { font: 1.1rem/1.6 system-ui; max-width: 40rem; margin: 2rem auto; padding: 0 1rem }</style>
<nav><a href="/">${siteName}</a></nav>
<main><h1>${title}</h1>${text.split("\n").map((line) => blockOf(line.trim()))}</main>
<footer>Part of Freshet's demo. The valley and its news are made up.</footer>`);
}

/** A site's first page: some words of its own, and a link to each article. */
export const frontPage = (title: string, welcome: string, articles: Article[]): Article => ({
  path: "/",
  title,
  text: [welcome, ...articles.map((article) => `[${article.title}](${article.path})`)].join("\n"),
});
