import { call } from "./api.js";
import { badge, button, onSubmit, put, table, tell, whyLink } from "./ui.js";

/** @param {string} url */
async function remove(url) {
  if (!confirm(`Remove ${url}, and its pages from the index?`)) return;
  await call("v1/sources", "DELETE", { url });
  await showSources();
  tell(`Removed ${url}.`);
}

export async function showSources() {
  const { sources } = await call("v1/sources");
  const columns = ["url", "kind", "trusted", "status", "reason", "last_crawled_at", "action"];
  put(
    "source-list",
    table({ columns, rows: sources }, "There are no sources yet. Add your site's address above to start a crawl.", {
      url: whyLink,
      trusted: (trusted) => (trusted ? "yes" : "no"),
      status: badge,
      action: (_, { url }) => button("Remove", () => remove(String(url))),
    }),
  );
}

onSubmit("add-source", async ({ url, kind, trusted }, form) => {
  const source = await call("v1/sources", "POST", { url, kind, trusted: Boolean(trusted) });
  form.reset();
  await showSources();
  tell(`Added ${source.url}.`);
});
