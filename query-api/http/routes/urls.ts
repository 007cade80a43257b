import { z } from "zod";
import type { AppContext } from "../context.js";
import { address } from "../parameters.js";
import { Problem } from "../problem.js";
import { route } from "../route.js";
import { Submission, UrlStory } from "../shapes.js";

const MAX_URLS = 100_000;
const MAX_ANONYMOUS_URLS = 100;

export const urlRoutes = ({ operations }: AppContext) => [
  route({
    method: "post",
    path: "/v1/urls",
    doc: {
      id: "submitUrls",
      summary: `Submit URLs. Without the admin token: at most ${MAX_ANONYMOUS_URLS}, inside a crawled site.`,
      returns: Submission,
    },
    submits: true,
    body: z.object({ urls: z.array(z.string()).max(MAX_URLS) }),
    status: 202,
    handle({ body: { urls }, caller }) {
      const anonymous = caller.token !== "admin";
      if (anonymous && urls.length > MAX_ANONYMOUS_URLS) {
        throw new Problem(413, `Without the admin token, send at most ${MAX_ANONYMOUS_URLS} URLs at a time.`);
      }
      return operations.submit(urls, { anonymous });
    },
  }),
  route({
    method: "get",
    path: "/v1/urls",
    doc: { id: "explainUrl", summary: "Tell what became of a URL, and why.", returns: UrlStory },
    access: "admin",
    query: z.object({ url: address }),
    handle: ({ query }) => operations.why(query.url),
  }),
];
