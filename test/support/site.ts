import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/**
 * A web site on loopback that lasts as long as the test. A route is HTML, `{ status, headers, body }` or a request
 * handler. A path that ends in `*` matches by prefix, and `{origin}` in a body or header is the site's own.
 */
export async function startSite(routes, host = "127.0.0.1") {
  const site = { origin: "", routes, requests: [], paths: () => site.requests.map(({ path }) => path) };
  const fill = (value) => (typeof value === "string" ? value.replaceAll("{origin}", site.origin) : value);
  const server = createServer((request, response) => {
    const path = request.url;
    site.requests.push({ path, at: performance.now(), headers: request.headers });
    const prefix = Object.keys(site.routes).find((key) => key.endsWith("*") && path.startsWith(key.slice(0, -1)));
    const route = site.routes[path] ?? site.routes[prefix] ?? { status: 404, body: "Not found" };
    if (typeof route === "function") return route(request, response);
    const { status = 200, headers = {}, body = "" } = typeof route === "string" ? { body: route } : route;
    const type = path.endsWith(".txt") ? "text/plain" : path.endsWith(".xml") ? "application/xml" : "text/html";
    response.setHeader("content-type", type);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, fill(value));
    response.writeHead(status).end(fill(body));
  });
  await once(server.listen(0, host), "listening");
  site.origin = `http://${host}:${server.address().port}`;
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return site;
}
