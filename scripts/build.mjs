// Installs and compiles whatever is missing or older than its source, so that a fresh clone needs no other step.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const modifiedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(command) {
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function sources() {
  const { include } = JSON.parse(readFileSync(join(root, "tsconfig.json"), "utf8"));
  return include
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => [folder, ...readdirSync(join(root, folder), { recursive: true }).map((f) => join(folder, f))]);
}

// npm would link the global package to its temporary clone, and then delete the clone.
const { _PACOTE_NO_PREPARE_: isFromGit, npm_config_global, npm_config_install_links } = process.env;
if (isFromGit && npm_config_global === "true" && npm_config_install_links !== "true") {
  console.error("To install Freshet globally from a git URL, add --install-links to the npm command.");
  process.exit(1);
}

const installed = "node_modules/.package-lock.json";
// `npm install` runs this as "prepare", having just installed what its caller wanted.
const isStale = process.env.npm_command !== "install" && modifiedAt(installed) < modifiedAt("package-lock.json");
// `npm ci` would follow the link, and empty a folder that other checkouts use.
const isLinked = lstatSync(join(root, "node_modules"), { throwIfNoEntry: false })?.isSymbolicLink();
if (!isLinked && (modifiedAt("node_modules/typescript") === 0 || isStale)) {
  // npm hands its own options down, such as the --global of an install from git or the --dry-run of a pack.
  run("npm ci --include=dev --ignore-scripts --global=false --dry-run=false");
}

const built = "dist/.built";
const builtAt = modifiedAt(built);
if ([installed, "tsconfig.json", "scripts/bundle.mjs", ...sources()].some((path) => modifiedAt(path) >= builtAt)) {
  rmSync(join(root, "dist"), { recursive: true, force: true });
  run("node node_modules/typescript/bin/tsc --noCheck");
  run("node scripts/bundle.mjs");
  // All that is needed of a large package.
  cpSync(join(root, "node_modules/pdfjs-dist/cmaps"), join(root, "dist/cmaps"), { recursive: true });
  writeFileSync(join(root, built), "");
}
