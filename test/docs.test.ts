import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Settings } from "../schemas/settings/settings.js";

const root = join(import.meta.dirname, "..");
const pages = readdirSync(root, { withFileTypes: true })
  .filter(({ name }) => !/^(\.|node_modules|dist|freshet-data)/.test(name))
  .flatMap((entry) =>
    entry.isDirectory()
      ? readdirSync(join(root, entry.name), { recursive: true }).map((f) => join(entry.name, f))
      : [entry.name],
  )
  .filter((path) => path.endsWith(".md"));
const textOf = (page) => readFileSync(join(root, page), "utf8");
const fragmentsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link between the docs leads somewhere", () => {
  const links = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([link, path, fragment]) => ({
      place: `${page} ${link}`,
      target: path ? join(dirname(page), path) : page,
      fragment,
    })),
  );
  const isBroken = ({ target, fragment }) =>
    !existsSync(join(root, target)) || (fragment && !fragmentsOf(target).includes(fragment));
  expect(links.length).toBeGreaterThan(50);
  expect(links.filter(isBroken).map(({ place }) => place)).toEqual([]);
});

test("every settings file in the docs is valid", () => {
  const files = pages.flatMap((page) => [...textOf(page).matchAll(/```yaml\n([^`]*)```/g)].map(([, yaml]) => yaml));
  expect(files.length).toBeGreaterThan(3);
  for (const yaml of files) {
    expect(Settings.safeParse(parse(yaml.replace(/\{ env: \w+ \}/g, "secret"))).error, yaml).toBeUndefined();
  }
});

test("the table of settings is current", () => {
  expect(() => execFileSync(process.execPath, [join(root, "scripts/settings-table.mjs"), "--check"])).not.toThrow();
});
