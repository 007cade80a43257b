import { existsSync } from "node:fs";
import { join } from "node:path";

// Tests load this file from the source tree, and users from dist/, one level deeper.
const parent = join(import.meta.dirname, "..");
const root = existsSync(join(parent, "package.json")) ? parent : join(parent, "..");

/** A file that ships with Freshet and is not compiled: a migration, a style sheet. */
export const packagePath = (...parts: string[]): string => join(root, ...parts);
