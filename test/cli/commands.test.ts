import { mkdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configured, FAST, launch, MAIN, run, runJson, startFreshet } from "../support/freshet.js";
import { page } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { startSite } from "../support/site.js";

const oneLine = (cause) => ({
  code: 1,
  stderr: expect.stringMatching(new RegExp(`^freshet: [^\n]*${cause}[^\n]*\n$`)),
});

test("the commands work without a server and with one", async () => {
  const site = await startSite({
    "/": page("Home", "/eel", "/lost"),
    "/eel": "<title>=Eel &#27;[31m</title><p>An eel crosses wet grass.</p>",
    "/pike": page("Pike"),
    "/carp": page("Carp"),
  });
  const data = ["--data", await scratchFolder()];
  const crawl = await run(["crawl", ...data, ...FAST, site.origin]);
  expect(crawl).toMatchObject({ code: 0, stdout: expect.stringMatching(/2 pages in the index.*1 gone/s) });

  async function askEverything(toSubmit) {
    const found = await run(["search", ...data, "wet", "grass"]);
    expect(found.stdout).toContain(`${site.origin}/eel`);
    expect(found.stdout).not.toContain("\x1b");
    expect((await run(["search", "wet", "-grass", ...data])).stdout).toContain("No page matches");
    expect((await run(["search", "wet", "-Vole", ...data])).stdout).toContain("1 page matches");
    expect((await runJson(["sql", "-- the answer\nSELECT 42 AS n", ...data])).rows).toEqual([{ n: 42 }]);
    const together = await Promise.all([1, 2, 3].map(() => runJson(["search", "eel", ...data])));
    expect(together.map(({ total }) => total)).toEqual([1, 1, 1]);
    expect(await run(["search", ...data, "wet", "--limt", "3"])).toMatchObject(oneLine("--limt"));
    expect(
      (await run(["sql", ...data, "--csv", "SELECT title, -1 AS n FROM pages WHERE url LIKE '%eel'"])).stdout,
    ).toMatch(/^title,n\n'=Eel.*,-1\n$/);
    expect(await run(["sql", ...data, "DROP VIEW pages"])).toMatchObject(oneLine("SELECT"));
    expect((await run(["why", ...data, `${site.origin}/lost`])).stdout).toContain("is gone. The server answered 404");
    const list = join(await scratchFolder(), "list.csv");
    await writeFile(list, `Name;Address\r\nFish;${site.origin}${toSubmit}\r\n`);
    expect(await runJson(["submit", ...data, list])).toEqual({ accepted: 1, rejected: [] });
  }

  await askEverything("/pike");
  expect(await runJson(["status", ...data])).toMatchObject({ idle: false, pages_indexed: 2, urls_queued: 1 });
  const freshet = await startFreshet(FAST, { data: data[1] });
  await askEverything("/carp");
  await freshet.settle();
  expect(await runJson(["status", ...data])).toMatchObject({ idle: true, pages_indexed: 4 });
  expect((await runJson(["sources", ...data])).sources).toMatchObject([{ kind: "site", status: "indexed" }]);
  expect((await stat(join(data[1], "admin-token"))).mode & 0o077).toBe(0);

  await freshet.stop();
  const asked = site.requests.length;
  await runJson(["sources", "--remove", site.origin, ...data]);
  expect([(await runJson(["search", "eel", ...data])).total, site.requests.length]).toEqual([0, asked]);
});

test("each mistake gets one plain line and a failing exit", async () => {
  const freshet = await startFreshet();
  const fresh = async () => ["--data", await scratchFolder()];
  const newer = await scratchFolder();
  await writeFile(join(newer, "format.json"), '{"format": 999}');
  const mistakes = [
    [["start", ...(await fresh()), "--port", new URL(freshet.url).port], "already in use"],
    [["crawl", "--data", freshet.data], "in use by another Freshet"],
    [["start", ...(await fresh()), "ftp://example.org/"], "not an http or https URL"],
    [["start", ...(await fresh()), "--delay", "soon"], "--delay"],
    [
      ["start", ...(await fresh()), ...(await configured({ crawl: { dealy_ms: 1 } }))],
      "crawl.dealy_ms is not a setting",
    ],
    [
      ["start", ...(await fresh()), ...(await configured({ sites: [{ url: "http://a.test", max_depth: "three" }] }))],
      "sites\\[0\\].max_depth",
    ],
    [["start", ...(await fresh()), "--config", "missing.yaml"], "missing.yaml"],
    [["start", "--data", newer], "newer Freshet"],
    [["search", ...(await fresh()), "otter"], "no Freshet data"],
    [["submit", "--data", freshet.data, "urls.txt"], "no file urls.txt"],
    [["import", ...(await fresh()), "pages.jsonl"], "no file or folder"],
    [["run", "fetch"], "FRESHET_KAFKA_BROKERS"],
  ];
  for (const [args, cause] of mistakes) expect(await run(args), args.join(" ")).toMatchObject(oneLine(cause));
});

test("an import reports a bad record by its place, takes the rest, and fetches nothing until a site covers it", async () => {
  const site = await startSite({ "/": page("Home"), "/a": page("Live trout") });
  const file = join(await scratchFolder(), "pages.jsonl");
  const records = [
    { url: `${site.origin}/a`, title: "Draft", text: "A draft." },
    {
      url: `${site.origin}/a`,
      title: "Stored trout",
      text: "Trout.",
      published_at: "2020-02-03T04:05:06Z",
      links: [`${site.origin}/b`],
    },
    { url: `${site.origin}/b`, html: page("Stored perch") },
  ];
  await writeFile(file, [...records.map((record) => JSON.stringify(record)), "{broken"].join("\n"));
  const data = await scratchFolder();
  expect(await run(["import", "--data", data, file])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("pages.jsonl:4"),
  });

  const freshet = await startFreshet(FAST, { data });
  await freshet.settle();
  expect((await freshet.search("trout")).hits).toMatchObject([
    { title: "Stored trout", published_at: expect.stringContaining("2020-02-03T04:05:06") },
  ]);
  expect(await freshet.paths("draft")).toEqual([]);
  expect(site.requests).toEqual([]);

  await freshet.must("POST", "/v1/sources", { body: { url: site.origin } });
  await freshet.settle();
  expect((await freshet.search("trout")).hits).toMatchObject([{ title: "Live trout" }]);
});

test("the topology can be printed", async () => {
  expect((await run(["topology"])).stdout).toContain("pages.fetched -> [parse] -> pages.tokens, pages.links");
});

test("standard input is read only where it is named as a file, and is otherwise left for the next command", async () => {
  const folder = await scratchFolder();
  const line = (name) => JSON.stringify({ url: `https://a.test/${name}`, title: name, text: `All about the ${name}.` });
  const [data, file] = [join(folder, "data"), join(folder, "pages.jsonl")];
  await writeFile(file, line("otter"));
  const piping = (text, input) =>
    launch(["import", "--data", data, input], { TEXT: text }, MAIN, ["sh", "-c", 'echo "$TEXT" | ("$@" && cat)', "sh"])
      .ended;
  expect(await piping("no rows", file)).toMatchObject({ code: 0, stdout: expect.stringMatching(/no rows\n$/) });
  expect(await piping(line("mink"), "/dev/stdin")).toMatchObject({ code: 0 });
  const { rows } = await runJson(["sql", "--data", data, "SELECT title FROM pages ORDER BY title"]);
  expect(rows).toEqual([{ title: "mink" }, { title: "otter" }]);
});

test("output that cannot be written is a failure", async () => {
  const { ended } = launch(["settings-schema"], {}, MAIN, ["sh", "-c", '"$@" > /dev/full', "sh"]);
  expect(await ended).toMatchObject(oneLine("ENOSPC"));
});

test("links to a directory count for the index file of an imported folder", async () => {
  const [folder, data] = [await scratchFolder(), await scratchFolder()];
  await mkdir(join(folder, "guide"));
  await writeFile(join(folder, "index.html"), '<title>Home</title><p>Read the <a href="guide/">almanac</a>.');
  await writeFile(join(folder, "guide/index.html"), page("Guide"));
  await runJson(["import", folder, "--base-url", "https://birds.test/", "--data", data]);
  expect((await runJson(["search", "almanac", "--data", data])).hits.map(({ url }) => url)).toContain(
    "https://birds.test/guide/index.html",
  );
});

test("a token that ends in a line break works, and one that no header can carry is refused", async () => {
  const freshet = await startFreshet([], { env: { FRESHET_ADMIN_TOKEN: "from-a-file\n" } });
  expect((await freshet.call("GET", "/v1/status", { token: "from-a-file" })).status).toBe(200);
  const refused = await run(["status", "--server", freshet.url], { FRESHET_ADMIN_TOKEN: "clé" });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("FRESHET_ADMIN_TOKEN") });
});
