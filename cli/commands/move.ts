import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../../platform/errors.js";
import { openBackup, writeBackup } from "../backup-folder.js";
import { DataFolder } from "../data-folder.js";
import { atExit } from "../lifecycle.js";
import type { DataOptions } from "../options.js";
import { counted, print, printJson } from "../output/text.js";
import { Pipeline } from "../pipeline.js";
import { requireCluster, type Servers } from "../servers.js";
import { settingsFor } from "../settings-file.js";
import { withoutFetching } from "../stage-sets.js";
import { piecesOf, restoreInto } from "./backup.js";

/** A backup of the folder's own stores, restored on the servers. The folder stays as usable as it was. */
export async function move(options: DataOptions & { json?: boolean }): Promise<void> {
  const cluster = requireCluster("move");
  const folder = new DataFolder(options.data);
  const settings = await settingsFor(options, folder, true);
  if (!folder.exists || !existsSync(folder.folder("clickhouse"))) {
    throw new UserError(`there is no crawl in ${folder.path}: name the folder with --data`);
  }
  const id = folder.open();
  const path = join(folder.path, "moving");
  const removeCopy = () => rm(path, { recursive: true, force: true });
  atExit(() => removeCopy().then(() => folder.close()));

  const open = (servers: Servers) => Pipeline.openUntilExit({ folder, servers }, settings);

  const target = await open(cluster);
  const own = await open({});
  await own.run(withoutFetching);
  await removeCopy();
  await writeBackup(path, piecesOf(own.operations.backupPiece));
  // Named by the folder and not by the time, so that a move that was cut short can be run again.
  const pages_indexed = await restoreInto(target, path, { ...(await openBackup(path)), created_at: id });
  if (options.json) printJson({ pages_indexed });
  else print(`Moved ${counted(pages_indexed, "page")} to the servers. ${folder.path} still holds its own copy.`);
}
