import { messageOf } from "../../../platform/errors.js";
import { childOf, readXml, textOf, textOfDocument, type XmlElement } from "../../../web/xml.js";
import { type Html, html } from "../../pages/html.js";
import type { Ping } from "./ping.js";

/** The codes that XML-RPC's implementations agree on. */
const FAULT = { unreadable: -32700, unknownMethod: -32601, badParameters: -32602 };

const member = (name: string, value: Html) => html`<member><name>${name}</name><value>${value}</value></member>`;
const response = (content: Html) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<methodResponse>${content}</methodResponse>\n`;

function fault(code: number, text: string): string {
  const members = [
    member("faultCode", html`<int>${code}</int>`),
    member("faultString", html`<string>${text}</string>`),
  ];
  return response(html`<fault><value><struct>${members}</struct></value></fault>`);
}

function outcome(isTaken: boolean): string {
  const text = isTaken ? "Thanks for the ping." : "That site is not crawled here.";
  const members = [
    member("flerror", html`<boolean>${isTaken ? 0 : 1}</boolean>`),
    member("message", html`<string>${text}</string>`),
  ];
  return response(html`<params><param><value><struct>${members}</struct></value></param></params>`);
}

/** A value with no type is a string. */
function stringsIn(call: XmlElement): string[] {
  return (childOf(call, "params")?.children ?? []).map((param) => {
    const value = childOf(param, "value");
    return textOf(value, "string") || (value?.text.trim() ?? "");
  });
}

/** Answers a call of `weblogUpdates.ping` or `extendedPing`. */
export async function answerCall(body: Buffer, take: (ping: Ping) => Promise<boolean>): Promise<string> {
  let call: XmlElement | undefined;
  try {
    call = readXml(textOfDocument(body), () => false);
  } catch (error) {
    return fault(FAULT.unreadable, `The call cannot be read: ${messageOf(error)}.`);
  }
  if (call?.name !== "methodcall") return fault(FAULT.unreadable, "The body is not an XML-RPC call.");
  const method = textOf(call, "methodname");
  if (!/^weblogUpdates\.(?:ping|extendedPing)$/.test(method)) {
    return fault(FAULT.unknownMethod, "The methods are weblogUpdates.ping and weblogUpdates.extendedPing.");
  }
  const [, site, third = "", fourth] = stringsIn(call);
  if (site === undefined) return fault(FAULT.badParameters, "Give the site's name and its URL.");
  // WordPress gives the feed third. Others give the page that changed, and then the feed.
  const isWordPress = fourth === undefined && method.endsWith("extendedPing");
  return outcome(await take(isWordPress ? { site, page: "", feed: third } : { site, page: third, feed: fourth ?? "" }));
}
