import type { Request, Response } from "express";
import type { ApiSettings } from "../../schemas/settings/api.js";
import { Problem, send } from "../http/problem.js";
import { type Content, type Html, html } from "./html.js";

const HEADERS = {
  "Content-Security-Policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; "),
  "Cross-Origin-Opener-Policy": "same-origin",
  // A result's site is not told what was searched for.
  "Referrer-Policy": "strict-origin",
};

export interface Page {
  /** Goes before the site's name in the window's title. */
  title?: string;
  /** The body's class. */
  kind: "home" | "results" | "plain" | "console";
  script?: string;
  /** Beside the site's name. */
  header?: Content;
  main: Content;
}

export const logo = (name: string): Html => html`<img src="assets/icon.svg" alt="" width="32" height="32">${name}`;

/** Every address in a page is relative, so that a proxy may put Freshet under any path. */
const layout = (name: string, { title, kind, script, header, main }: Page) => html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
${kind !== "home" && html`<meta name="robots" content="noindex, nofollow">`}
<title>${title && `${title} – `}${name}</title>
<link rel="icon" href="assets/icon.svg">
<link rel="stylesheet" href="assets/style.css">
${kind === "console" && html`<link rel="stylesheet" href="assets/console/console.css">`}
<link rel="search" type="application/opensearchdescription+xml" title="${name}" href="opensearch.xml">
${script && html`<script type="module" src="assets/${script}"></script>`}
</head>
<body class="${kind}">
${
  kind !== "home" &&
  html`<header><a class="skip" href="#main">Skip to content</a><a class="brand" href="./">${logo(name)}</a>${header}</header>`
}
<main id="main">${main}</main>
<footer><a href="submit">Submit a page</a><a href="console">Console</a><a href="openapi.json">API</a></footer>
</body>
</html>
`;

export function sendPage(response: Response, { title }: ApiSettings, page: Page, status = 200): void {
  send(response.set(HEADERS), status, "text/html; charset=utf-8", layout(title, page).toString());
}

/** Where visitors reach Freshet, ending in a slash. */
export function publicAddress({ protocol, host }: Request, { public_url }: ApiSettings): string {
  const address = URL.parse(public_url ?? `${protocol === "https" ? "https" : "http"}://${host}`);
  if (!address) throw new Problem(400, "The Host header is not a host name.");
  return `${address.origin}${address.pathname.replace(/\/?$/, "/")}`;
}
