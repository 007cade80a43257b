import { addSuggestions } from "./suggest.js";

const [searchForm] = document.forms;
addSuggestions(searchForm, new URL(".", location.href));

// Filters that are not set stay out of the address.
document.addEventListener("formdata", (event) => {
  const { formData } = /** @type {FormDataEvent} */ (event);
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});

document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, select");
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  searchForm.q.focus();
  searchForm.q.select();
});
