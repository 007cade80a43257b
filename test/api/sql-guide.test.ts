import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { crawled } from "../support/freshet.js";
import { page, redirectTo } from "../support/pages.js";
import { startSite } from "../support/site.js";

const GUIDE = readFileSync(new URL("../../docs/sql.md", import.meta.url), "utf8");

test("the guide's queries answer their questions, and its table lists the views as they are", async () => {
  const titled = (title, text) => `<title>${title}</title><p>${text}</p><a href="/">Home</a>`;
  const { origin } = await startSite({
    "/": `${page("River", "/a", "/moved", "/broken")}<a href="https://elsewhere.test/">Elsewhere</a>`,
    "/a": titled("Birds", "Herons wade in the shallows."),
    "/b": titled("Birds", "Dippers walk under water."),
    "/moved": redirectTo("/b"),
    "/orphan": titled("Orphan", "Nothing links here."),
  });
  const freshet = await crawled([origin]);
  await freshet.refetch(`${origin}/orphan`);
  await freshet.search("qqqzzz");
  await expect.poll(() => freshet.sql("SELECT * FROM searches"), { timeout: 60_000 }).toHaveLength(1);

  const answers = {};
  for (const [, title, query] of GUIDE.matchAll(/^### (.*?)\n.*?```sql\n(.*?)```/gms)) {
    answers[title] = JSON.parse(JSON.stringify(await freshet.sql(query)).replaceAll(origin, ""));
  }
  const first = (row) => expect.toSatisfy(([top]) => expect.objectContaining(row).asymmetricMatch(top));
  expect(answers).toEqual({
    "Broken links": [expect.objectContaining({ source_url: "/", linked_url: "/broken", http_status: 404 })],
    "Orphan pages": [{ url: "/orphan", title: "Orphan" }],
    "Slowest pages": Array(4).fill({ url: expect.any(String), fetch_ms: expect.any(Number) }),
    "Top anchors": first({ anchor: "Home", target_url: "/", links: 3 }),
    "Links that go through a redirect": [{ source_url: "/", linked_url: "/moved", redirects_to: "/b" }],
    "Pages that share a title": [{ title: "Birds", pages: 2, examples: ["/a", "/b"] }],
    "Why URLs were left out": expect.arrayContaining([expect.objectContaining({ status: "gone", example: "/broken" })]),
    "Most important pages": first({ url: "/", title: "River" }),
    "Other sites that are linked to": [{ site: "elsewhere.test", links: 1 }],
    "Searches that found nothing": [{ query: "qqqzzz", searches: 1 }],
  });

  const ask = async (sql) => (await freshet.call("POST", "/v1/sql", { body: { sql } })).body;
  const documented = [...GUIDE.matchAll(/^\| `(\w+)` +\|.*\| (.*) \|$/gm)];
  for (const [, view, columns] of documented) {
    expect((await ask(`SELECT * FROM ${view} LIMIT 1`)).columns, view).toEqual(columns.match(/\w+/g));
  }
  const views = documented.map(([, view]) => view).sort();
  expect((await ask("SELECT * FROM nothing")).detail).toContain(`views: ${views.join(", ")}.`);
});
