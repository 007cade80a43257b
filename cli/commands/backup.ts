import { rm } from "node:fs/promises";
import type { BackupPiece } from "../../query-api/operations.js";
import { openBackup, readPiece, writeBackup } from "../backup-folder.js";
import { type Connection, connect } from "../connect.js";
import { DataFolder } from "../data-folder.js";
import type { AskOptions, DataOptions } from "../options.js";
import { counted, print, printJson } from "../output/text.js";
import { withoutFetching } from "../stage-sets.js";

async function* piecesOf({ ask }: Connection) {
  for (let from: BackupPiece["next"] | undefined; from !== null; ) {
    const piece: BackupPiece = await ask("POST", "/v1/backup", { from });
    yield { ...piece, avro: Buffer.from(piece.avro, "base64") };
    from = piece.next;
  }
}

export async function backup(path: string, options: AskOptions): Promise<void> {
  const bytes = await writeBackup(path, piecesOf(await connect(options, { stages: withoutFetching })));
  if (options.json) printJson({ path, bytes });
  else print(`Backed up to ${path}: ${(bytes / 1e6).toFixed(1)} MB.`);
}

export async function restore(path: string, options: DataOptions & { json?: boolean }): Promise<void> {
  const manifest = await openBackup(path);
  const [{ startNode }, { restoreTables }] = await Promise.all([
    import("../start-node.js"),
    import("../../jobs/restore.js"),
  ]);
  const folder = new DataFolder(options.data);
  const { pipeline } = await startNode(options, { folder, stages: () => false, serves: false });
  await restoreTables(pipeline.context.database, pipeline.runner.lent, {
    ...manifest,
    pieces: manifest.pieces.map((piece) => ({ table: piece.table, read: () => readPiece(path, piece) })),
    // The next start makes it anew from the tables.
    beforeFirst: () => rm(folder.folder("serving-index"), { recursive: true, force: true }),
  });
  const { pages_indexed } = await pipeline.status.read();
  if (options.json) printJson({ pages_indexed });
  else print(`Restored the backup of ${manifest.created_at}: ${counted(pages_indexed, "page")}.`);
}
