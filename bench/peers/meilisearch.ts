import { join } from "node:path";
import { askJson } from "../support/freshet.js";
import { freePort, megabytesIn, Program, scratchFolder } from "../support/program.js";
import type { Peer } from "./peer.js";

export const meilisearch: Peer = async (programs, documents) => {
  const [folder, port] = [await scratchFolder(), await freePort()];
  const args = ["--http-addr", `127.0.0.1:${port}`, "--no-analytics", "--log-level", "ERROR"];
  const program = new Program(join(programs, "bin/meilisearch"), [...args, "--http-payload-size-limit", "4Gb"], {
    cwd: folder,
  });
  const url = `http://127.0.0.1:${port}`;
  await program.until(() => askJson(`${url}/health`));
  await askJson(`${url}/indexes/pages/settings`, "PATCH", { searchableAttributes: ["title", "headings", "body"] });
  const numbered = documents.map((page, id) => ({ id, ...page }));
  const { taskUid } = await askJson<{ taskUid: number }>(`${url}/indexes/pages/documents`, "POST", numbered);
  const { status } = await program.until(async () => {
    const task = await askJson<{ status: string; finishedAt: string | null }>(`${url}/tasks/${taskUid}`);
    return task.finishedAt ? task : undefined;
  }, 500);
  if (status !== "succeeded") throw new Error(`Meilisearch's indexing ${status}`);
  return {
    ...{ program, port, warmUpSeconds: 10 },
    indexMb: megabytesIn(folder),
    request: (q) => ({
      path: "/indexes/pages/search",
      body: {
        ...{ q, limit: 10, cropLength: 30 },
        attributesToRetrieve: ["url", "title"],
        attributesToCrop: ["body"],
        attributesToHighlight: ["body"],
      },
    }),
    urlsIn: (answer: { hits: { url: string }[] }) => answer.hits.map((hit) => hit.url),
  };
};
