import { z } from "zod";
import type { AppContext } from "../../http/context.js";
import { address } from "../../http/parameters.js";
import { Problem, tryLater } from "../../http/problem.js";
import { type Route, route } from "../../http/route.js";
import type { Notice } from "./index-now.js";
import { answerCall } from "./xml-rpc.js";

const MAX_URLS = 10_000;
const Bytes = z.custom<Buffer>().optional();
const Key = {
  key: z.string().describe("8 to 128 letters, digits and dashes, which the key file holds."),
  keyLocation: z.string().nullish().describe("The key file, if it is not /KEY.txt on the URLs' host."),
};
const indexNowDoc = (id: string, summary: string) => ({
  id,
  summary,
  returns: z.object({ detail: z.string() }),
  errors: [422],
});

const HubQuery = z.object({
  "hub.mode": z.string(),
  "hub.topic": z.string(),
  "hub.challenge": z.string().default(""),
  "hub.lease_seconds": z.coerce.number().catch(86_400),
});

/** The ways in which a publisher tells of something new. */
export function pushRoutes({ operations }: AppContext): Route[] {
  async function indexNow(notice: Notice) {
    const { status, detail } = await operations.takeIndexNow(notice);
    if (status !== 200) throw status === 429 ? tryLater(status, detail, 2) : new Problem(status, detail);
    return { detail };
  }

  return [
    route({
      method: "post",
      path: "/RPC2",
      submits: true,
      body: Bytes,
      bodyFormat: "raw",
      maxBodyBytes: 32 << 10,
      type: "text/xml; charset=utf-8",
      handle: ({ body = Buffer.alloc(0) }) => answerCall(body, (ping) => operations.takePing(ping)),
    }),
    route({
      method: "get",
      path: "/indexnow",
      doc: indexNowDoc("indexNow", "Tell of one new, changed or deleted page, by IndexNow."),
      submits: true,
      query: z.object({ url: address, ...Key }),
      handle: ({ query: { url, ...key } }) => indexNow({ ...key, urlList: [url] }),
    }),
    route({
      method: "post",
      path: "/indexnow",
      doc: indexNowDoc("indexNowList", "Tell of up to 10,000 pages of one host, by IndexNow."),
      submits: true,
      body: z.object({ host: z.string(), ...Key, urlList: z.array(address).min(1).max(MAX_URLS) }),
      maxBodyBytes: 4 << 20,
      handle: ({ body }) => indexNow(body),
    }),
    route({
      method: "get",
      path: "/websub/:id",
      query: HubQuery,
      // The challenge is a stranger's text, and no browser may take it for a page.
      type: "application/octet-stream",
      async handle({ query, request }) {
        const { "hub.mode": mode, "hub.topic": topic, "hub.lease_seconds": leaseSeconds } = query;
        const isAgreed =
          (mode === "subscribe" || mode === "denied") &&
          (await operations.confirmSubscription({ id: String(request.params.id), mode, topic, leaseSeconds }));
        if (!isAgreed) throw new Problem(404, "That was not asked for.");
        return query["hub.challenge"];
      },
    }),
    route({
      method: "post",
      path: "/websub/:id",
      body: Bytes,
      bodyFormat: "raw",
      maxBodyBytes: 2 << 20,
      status: 202,
      type: "text/plain",
      async handle({ body = Buffer.alloc(0), request }) {
        const [signature = "", contentType = ""] = [request.get("x-hub-signature"), request.get("content-type")];
        const isWanted = await operations.takePush({ id: String(request.params.id), body, signature, contentType });
        if (!isWanted) throw new Problem(410, "There is no such subscription.");
        return "";
      },
    }),
  ];
}
