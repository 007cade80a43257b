import { execFile } from "node:child_process";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { launch, TOKEN } from "../support/freshet.js";
import { page } from "../support/pages.js";
import { scratchFolder } from "../support/scratch.js";
import { startSite } from "../support/site.js";

const CHECKOUT = join(import.meta.dirname, "../..");
const QUIETLY = ["--no-audit", "--no-fund", "--prefer-offline"];
/** What `npm run` says of this checkout must not reach the installs. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(FRESHET_|npm_(package|lifecycle|config_local_prefix))/.test(name)),
);

const run = (cwd, command, ...args) =>
  promisify(execFile)(command, args, { cwd, env }).then(
    ({ stdout }) => stdout,
    ({ message, stdout }) => expect.unreachable(message + stdout),
  );

/** A git repository of the files as they are now, committed or not. */
async function repositoryIn(folder) {
  const repository = join(folder, "freshet.git");
  await run(folder, "git", "init", "--bare", repository);
  const author = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"];
  const git = (...args) => run(CHECKOUT, "git", "--git-dir", repository, "--work-tree", ".", ...author, ...args);
  await git("add", "--all");
  await git("commit", "--quiet", "--message", "Freshet");
  return repository;
}

const PROGRAM = `
import { Freshet, type Hit } from "freshet";
import { submissions } from "freshet/topic";
declare const process: { argv: string[] };
const hits: Hit[] = (await new Freshet(process.argv[2]).search("otters", { limit: 1 })).hits;
// @ts-expect-error
hits[0].nothing;
console.log(JSON.stringify([hits.length, submissions([]).topic]));`;

/** Runs the demo, a crawl and a search, and gives the address of the demo, which is still running. */
async function tryCommands(command, folder) {
  const site = await startSite({
    "/": page("Otters", "/heron.md"),
    "/heron.md": { headers: { "content-type": "text/markdown" }, body: "# Herons\n\nThey wade." },
  });
  await run(folder, command, "crawl", site.origin);
  const { hits } = JSON.parse(await run(folder, command, "search", "wade", "--json"));
  expect(hits).toMatchObject([{ url: `${site.origin}/heron.md` }]);

  const demo = launch(["demo", "--port", "0"], { FRESHET_ADMIN_TOKEN: TOKEN, TMPDIR: folder }, command);
  const address = () => /Freshet is at (\S+)/.exec(demo.stdout)?.[1];
  await expect.poll(() => address() ?? demo.child.exitCode).not.toBeNull();
  expect(address(), demo.stderr).toBeDefined();
  expect(await (await fetch(`${address()}/?q=otters`)).text()).toContain("<mark>");
  for (const path of ["assets/style.css", "assets/console/main.js", "box.js", "openapi.json"]) {
    expect((await fetch(`${address()}/${path}`)).status, path).toBe(200);
  }
  return address();
}

test("the tarball of a fresh clone installs globally, and runs", async () => {
  const folder = await scratchFolder();
  await run(folder, "git", "clone", "--quiet", await repositoryIn(folder), "clone");
  await run(join(folder, "clone"), "npm", "pack", "--pack-destination", folder, ...QUIETLY);
  const [tarball] = (await readdir(folder)).filter((name) => name.endsWith(".tgz"));
  expect(await run(folder, "tar", "-tzf", tarball)).not.toMatch(/^package\/(test|bench|dist\/bench)\//m);
  await run(folder, "npm", "install", "--global", "--prefix", join(folder, "global"), `./${tarball}`, ...QUIETLY);
  await tryCommands(join(folder, "global/bin/freshet"), folder);
});

test("a git URL installs into a project, runs, and gives it a typed client", async () => {
  const folder = await scratchFolder();
  await writeFile(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await run(folder, "npm", "install", `git+${pathToFileURL(await repositoryIn(folder))}`, ...QUIETLY);
  const address = await tryCommands(join(folder, "node_modules/.bin/freshet"), folder);

  await writeFile(join(folder, "program.ts"), PROGRAM);
  await run(folder, join(CHECKOUT, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "program.ts");
  expect(JSON.parse(await run(folder, "node", "program.js", address))).toEqual([1, "freshet.urls.submitted"]);
});

test("a global install from a git URL works with the option that its refusal names", async () => {
  const folder = await scratchFolder();
  const url = `git+${pathToFileURL(await repositoryIn(folder))}`;
  const install = (...more) => run(folder, "npm", "install", "--global", "--prefix", folder, url, ...QUIETLY, ...more);
  await expect(install()).rejects.toThrow("add --install-links");
  await install("--install-links");
  expect(await run(folder, join(folder, "bin/freshet"), "--help")).toContain("crawl");
});
