import { element } from "./dom.js";

const PAUSE_MS = 80;

/**
 * Turns a search form's field into a combobox of suggestions.
 * @param {HTMLFormElement} form @param {URL} base Where Freshet is.
 */
export function addSuggestions(form, base) {
  const input = /** @type {HTMLInputElement} */ (form.elements.namedItem("q"));
  const list = element("ul", { id: "suggestions", role: "listbox", "aria-label": "Suggestions" });
  form.append(list);
  input.role = "combobox";
  input.ariaAutoComplete = "list";
  input.setAttribute("aria-controls", list.id);
  let typed = "";
  let active = -1;
  let pending = new AbortController();

  /** @param {string[]} suggestions */
  function show(suggestions) {
    pending.abort();
    active = -1;
    list.replaceChildren(
      ...suggestions.map((text, at) => element("li", { id: `suggestion-${at}`, role: "option", dir: "auto" }, text)),
    );
    list.hidden = suggestions.length === 0;
    input.ariaExpanded = String(!list.hidden);
    input.removeAttribute("aria-activedescendant");
  }

  /** Moves through the suggestions and, past either end, back to what was typed. @param {number} step */
  function move(step) {
    const items = [...list.children];
    active = ((active + 1 + step + items.length + 1) % (items.length + 1)) - 1;
    for (const item of items) item.ariaSelected = String(item === items[active]);
    input.value = items[active]?.textContent ?? typed;
    input.setAttribute("aria-activedescendant", items[active]?.id ?? "");
  }

  /** @param {AbortSignal} signal */
  async function suggest(signal) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const answer = await fetch(new URL(`v1/suggest?${new URLSearchParams({ q: typed })}`, base), { signal });
    show(answer.ok ? (await answer.json()).suggestions : []);
  }

  input.addEventListener("input", () => {
    typed = input.value;
    if (!typed.trim()) return show([]);
    pending.abort();
    pending = new AbortController();
    const { signal } = pending;
    suggest(signal).catch(() => signal.aborted || show([]));
  });
  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") move(1);
    else if (event.key === "ArrowUp") move(-1);
    else if (event.key === "Escape") {
      input.value = typed;
      show([]);
    } else return;
    event.preventDefault();
  });
  // Keeps the focus in the field, whose blur would close the list before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLLIElement)) return;
    input.value = target.textContent;
    form.requestSubmit();
  });
  input.addEventListener("blur", () => show([]));
  form.addEventListener("submit", () => show([]));
  show([]);
}
