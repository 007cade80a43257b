import { rm } from "node:fs/promises";
import { UserError } from "../../platform/errors.js";
import type { BackupPiece, Operations } from "../../query-api/operations.js";
import { type Manifest, openBackup, readPiece, writeBackup } from "../backup-folder.js";
import { connect } from "../connect.js";
import { DataFolder } from "../data-folder.js";
import type { AskOptions, DataOptions } from "../options.js";
import { counted, print, printJson } from "../output/text.js";
import type { Pipeline } from "../pipeline.js";
import { serversNamed } from "../servers.js";
import { withoutFetching } from "../stage-sets.js";

export async function* piecesOf(pieceAt: Operations["backupPiece"]) {
  for (let from: BackupPiece["next"] | undefined; from !== null; ) {
    const piece: BackupPiece = await pieceAt(from);
    yield { ...piece, avro: Buffer.from(piece.avro, "base64") };
    from = piece.next;
  }
}

export async function backup(path: string, options: AskOptions): Promise<void> {
  const { ask } = await connect(options, { stages: withoutFetching });
  const bytes = await writeBackup(
    path,
    piecesOf((from) => ask("POST", "/v1/backup", { from })),
  );
  if (options.json) printJson({ path, bytes });
  else print(`Backed up to ${path}: ${(bytes / 1e6).toFixed(1)} MB.`);
}

/** Gives the number of pages that are then in the index. */
export async function restoreInto(
  { context: { database, log }, runner, status }: Pipeline,
  path: string,
  manifest: Manifest,
  beforeFirst = async () => {},
): Promise<number> {
  const [{ restoreTables }, { republish }] = await Promise.all([
    import("../../jobs/restore.js"),
    import("../../query-api/node/republish.js"),
  ]);
  // A scheduler would fetch again every URL whose visit is not yet restored.
  if ((await runner.retry(() => log.liveGroups("schedule"))).length > 0) {
    throw new UserError("the cluster is crawling: stop its workers first (query nodes may stay)");
  }
  await restoreTables(database, runner.lent, {
    ...manifest,
    pieces: manifest.pieces.map((piece) => ({ table: piece.table, read: () => readPiece(path, piece) })),
    beforeFirst,
    afterLast: async () => serversNamed().brokers && republish(database, runner.lent),
  });
  return (await status.read()).pages_indexed;
}

export async function restore(path: string, options: DataOptions & { json?: boolean }): Promise<void> {
  const manifest = await openBackup(path);
  const { startNode } = await import("../start-node.js");
  const folder = new DataFolder(options.data);
  const { pipeline } = await startNode(options, { folder, stages: () => false, serves: false });
  // The next start makes it anew from the tables.
  const dropIndex = () => rm(folder.folder("serving-index"), { recursive: true, force: true });
  const pages_indexed = await restoreInto(pipeline, path, manifest, dropIndex);
  if (options.json) printJson({ pages_indexed });
  else print(`Restored the backup of ${manifest.created_at}: ${counted(pages_indexed, "page")}.`);
}
