import { webLink } from "../dom.js";
import { call } from "./api.js";
import { explainLink } from "./searches.js";
import { put, table } from "./ui.js";

export async function showNews() {
  const { trending, stories } = await call("v1/news?limit=50");
  const words = { columns: ["word", "stories", "sources", "qdf"], rows: trending };
  put("trending", table(words, "No word is in the news more than usual.", { word: explainLink }));
  put(
    "stories",
    table({ columns: ["published_at", "title", "source"], rows: stories }, "There are none. Add a feed as a source.", {
      title: (title, { url }) => webLink(String(url), String(title)),
    }),
  );
}
