import { randomBytes } from "node:crypto";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { messageOf, UserError } from "../platform/errors.js";

/** Rises when a release stores anything that the release before it could not open. */
const FORMAT_VERSION = 1;

const OWN_FOLDERS = ["log", "clickhouse", "serving-index"] as const;

export class FolderInUse extends UserError {}

/** How a command reaches the process that has the folder open. */
export interface Control {
  url: string;
  token: string;
}

export const newToken = (): string => randomBytes(24).toString("base64url");

/** Everything that one machine stores. One process has it open at a time. */
export class DataFolder {
  readonly path: string;
  private lock?: number;

  constructor(path: string) {
    this.path = resolve(path);
  }

  get exists(): boolean {
    return existsSync(this.file("format.json"));
  }

  folder(name: (typeof OWN_FOLDERS)[number]): string {
    return this.file(name);
  }

  /** Takes the folder, making it if need be, and gives this node's id. The system frees it when the process ends. */
  open(): string {
    if (this.lock !== undefined) return this.readFormat();
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      this.lock = openSync(this.file("lock"), "a");
    } catch (error) {
      throw new UserError(`the data folder ${this.path} cannot be used: ${messageOf(error)}`);
    }
    // Pinned in package.json: 1.6 crashes Node 20 as it loads.
    const { tryLock } = createRequire(import.meta.url)("fs-native-extensions") as { tryLock(fd: number): boolean };
    if (!tryLock(this.lock)) {
      closeSync(this.lock);
      this.lock = undefined;
      throw new FolderInUse(`the data folder ${this.path} is in use by another Freshet process`);
    }
    this.retract();
    return this.exists ? this.readFormat() : this.create();
  }

  close(): void {
    if (this.lock === undefined) return;
    this.retract();
    closeSync(this.lock);
    this.lock = undefined;
  }

  /** Deletes a serving index that was built from anything else. */
  keepIndexOnlyFor(origin: string): void {
    const marker = this.file("index-origin");
    if (origin === (existsSync(marker) ? readFileSync(marker, "utf8") : "")) return;
    rmSync(this.folder("serving-index"), { recursive: true, force: true });
    this.writePrivately("index-origin", origin);
  }

  get tokenFile(): string {
    return this.file("admin-token");
  }

  adminToken(): string {
    if (!existsSync(this.tokenFile)) this.writePrivately("admin-token", `${newToken()}\n`);
    return readFileSync(this.tokenFile, "utf8").trim();
  }

  /** The settings file that its sites were last crawled with. */
  get settingsPath(): string | undefined {
    return existsSync(this.file("settings-path")) ? readFileSync(this.file("settings-path"), "utf8") : undefined;
  }

  rememberSettings(path: string): void {
    if (this.settingsPath !== resolve(path)) this.writePrivately("settings-path", resolve(path));
  }

  announce(control: Control): void {
    this.writePrivately("control.json", JSON.stringify(control));
  }

  retract(): void {
    if (this.lock !== undefined) rmSync(this.file("control.json"), { force: true });
  }

  control(): Control | undefined {
    try {
      return JSON.parse(readFileSync(this.file("control.json"), "utf8"));
    } catch {
      return undefined;
    }
  }

  private file(name: string): string {
    return join(this.path, name);
  }

  private writePrivately(name: string, text: string): void {
    const draft = this.file(`${name}.new`);
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    renameSync(draft, this.file(name));
  }

  private create(): string {
    const foreign = OWN_FOLDERS.find((name) => existsSync(this.file(name)));
    if (foreign)
      throw new UserError(
        `${this.path} is not a Freshet data folder, and already holds "${foreign}": choose another with --data`,
      );
    const node = randomBytes(4).toString("hex");
    this.writePrivately("format.json", `${JSON.stringify({ format: FORMAT_VERSION, node })}\n`);
    return node;
  }

  private readFormat(): string {
    let stored: { format?: unknown; node?: unknown } | undefined;
    try {
      stored = JSON.parse(readFileSync(this.file("format.json"), "utf8"));
    } catch {}
    if (typeof stored?.format === "number" && stored.format > FORMAT_VERSION) {
      throw new UserError(
        `the data folder ${this.path} has format ${stored.format}, from a newer Freshet; this one reads up to ${FORMAT_VERSION}: upgrade Freshet to open it`,
      );
    }
    if (typeof stored?.node !== "string") throw new UserError(`${this.file("format.json")} is damaged`);
    return stored.node;
  }
}
