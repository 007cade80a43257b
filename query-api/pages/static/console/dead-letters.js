import { element } from "../dom.js";
import { call } from "./api.js";
import { button, put, table, tell } from "./ui.js";

async function replay() {
  const { replayed } = await call("v1/dead-letters/replay", "POST");
  await showDeadLetters();
  tell(`Records sent again: ${replayed}. Any that fail again will come back here.`);
}

export async function showDeadLetters() {
  const { dead_letters: rows } = await call("v1/dead-letters");
  put(
    "letters",
    table({ columns: ["at", "stage", "topic", "reason", "preview"], rows }, "There are none."),
    rows.length > 0 && element("p", {}, button("Send all again", replay)),
  );
}
