import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { z } from "zod";
import { messageOf, UserError } from "../platform/errors.js";

const BACKUP_FORMAT = 1;
const MANIFEST = "backup.json";
const PRIVATELY = { flush: true, mode: 0o600 };

const Manifest = z.object({
  format: z.int(),
  created_at: z.string(),
  migration: z.int(),
  pieces: z.array(
    z.object({ file: z.string().regex(/^\d+-\w+\.avro$/), table: z.string().regex(/^\w+$/), sha256: z.string() }),
  ),
});
export type Manifest = z.infer<typeof Manifest>;

const sha256Of = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");

/** A new folder gets its name only once it is whole. One that is there may be a mount, and is filled in place. Gives its size in bytes. */
export async function writeBackup(
  path: string,
  pieces: AsyncIterable<{ migration: number; table: string; avro: Buffer }>,
): Promise<number> {
  const isNew = !existsSync(path);
  const draft = isNew ? `${resolve(path)}.partial` : path;
  const onDisk = <T>(work: Promise<T>) =>
    work.catch((error) => {
      throw new UserError(`the backup cannot be written to ${path}: ${messageOf(error)}`);
    });
  if (!isNew && (await onDisk(readdir(path))).some((name) => name !== "lost+found")) {
    throw new UserError(`${path} already holds something: name a new folder for the backup`);
  }
  if (isNew)
    await onDisk(
      rm(draft, { recursive: true, force: true }).then(() => mkdir(draft, { recursive: true, mode: 0o700 })),
    );
  const manifest: Manifest = { format: BACKUP_FORMAT, created_at: new Date().toISOString(), migration: 0, pieces: [] };
  let bytes = 0;
  for await (const { migration, table, avro } of pieces) {
    manifest.migration = migration;
    if (avro.length === 0) continue;
    const file = `${String(manifest.pieces.length).padStart(6, "0")}-${table}.avro`;
    manifest.pieces.push(Manifest.shape.pieces.element.parse({ file, table, sha256: sha256Of(avro) }));
    await onDisk(writeFile(join(draft, file), avro, PRIVATELY));
    bytes += avro.length;
  }
  await onDisk(writeFile(join(draft, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`, PRIVATELY));
  if (isNew) await onDisk(rename(draft, path));
  return bytes;
}

export async function readPiece(path: string, { file, sha256 }: Manifest["pieces"][number]): Promise<Buffer> {
  const bytes = await readFile(join(path, file)).catch(() => undefined);
  if (bytes && sha256Of(bytes) === sha256) return bytes;
  throw new UserError(`the backup ${path} is damaged: ${file} is ${bytes ? "not as it was written" : "missing"}`);
}

/** Checks every piece too, so that a damaged backup is refused before anything is restored. */
export async function openBackup(path: string): Promise<Manifest> {
  const stored = await readFile(join(path, MANIFEST), "utf8")
    .then(JSON.parse)
    .catch((error) => {
      throw new UserError(`${path} is not a Freshet backup: ${messageOf(error)}`);
    });
  if (stored?.format > BACKUP_FORMAT) throw new UserError(`${path} is from a newer Freshet: upgrade to restore it`);
  const { data: manifest } = Manifest.safeParse(stored);
  if (!manifest) throw new UserError(`the backup ${path} is damaged: ${MANIFEST} is not as it was written`);
  for (const piece of manifest.pieces) await readPiece(path, piece);
  return manifest;
}
