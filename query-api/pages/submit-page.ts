import type { Request, Response } from "express";
import { z } from "zod";
import type { AppContext } from "../http/context.js";
import { address } from "../http/parameters.js";
import { type Route, route } from "../http/route.js";
import { html } from "./html.js";
import { publicAddress, sendPage } from "./layout.js";

/** It opens the form and has it sent from there, since the page that it is used on may forbid requests to others. */
const bookmarklet = (base: string) =>
  `javascript:${encodeURIComponent(
    `void open(${JSON.stringify(`${base}submit?url=`)}+encodeURIComponent(location.href)+"#send","_blank","noopener")`,
  )}`;

interface Outcome {
  status: number;
  message: string;
}

export function submitRoutes({ operations, settings }: AppContext): Route[] {
  function show(request: Request, response: Response, url: string, outcome?: Outcome) {
    const tone = outcome?.status === 202 ? "good" : "bad";
    const main = html`<h1>Submit a page</h1>
      <p>Is a page missing from the results? Give its address. It must be on a site that ${settings.title} covers.</p>
      ${outcome && html`<p class="notice ${tone}" role="${tone === "good" ? "status" : "alert"}">${outcome.message}</p>`}
      <form class="row" method="post" action="submit">
        <label class="wide">Address
          <input name="url" value="${url}" inputmode="url" placeholder="https://example.org/page" required
            autocapitalize="none" spellcheck="false"></label>
        <button>Submit</button>
      </form>
      <h2>Submit as you browse</h2>
      <p>Drag this link to your bookmarks bar. A click on the bookmark then submits the page that you are on.</p>
      <p><a class="chip" href="${bookmarklet(publicAddress(request, settings))}">Add to ${settings.title}</a></p>`;
    const title = outcome ? (tone === "good" ? "Submitted" : "Not submitted") : "Submit a page";
    sendPage(response, settings, { kind: "plain", title, script: "submit.js", main }, outcome?.status);
  }

  const refuse: Route["refuse"] = (problem, request, response) =>
    show(request, response, address.catch("").parse((request.body ?? request.query).url), problem);
  return [
    route({
      method: "get",
      path: "/submit",
      query: z.object({ url: address.or(z.literal("")).default("") }),
      handle: ({ query, request, response }) => show(request, response, query.url),
      refuse,
    }),
    route({
      method: "post",
      path: "/submit",
      submits: true,
      body: z.object({ url: address }),
      bodyFormat: "urlencoded",
      async handle({ body, request, response }) {
        const url = body.url.trim();
        // Always as a stranger: any site can post this form, and a proxy in front may add the token to it.
        const [refusal] = (await operations.submit([url], { anonymous: true })).rejected;
        if (refusal) show(request, response, url, { status: 422, message: `Not submitted. ${refusal.reason}` });
        else show(request, response, "", { status: 202, message: `Thank you. ${url} has been submitted.` });
      },
      refuse,
    }),
  ];
}
