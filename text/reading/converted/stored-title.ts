const PLACEHOLDER =
  /^(?:untitled|unknown|title|\(?anonymous\)?|(?:word )?document ?\d*|microsoft \w+ - .*)$|\.(?:docx?|odt|rtf|dvi|tex|indd|qxd|pdf|pptx?)$/i;

/** The title in a file's properties, unless it is one that an editor filled in by itself. */
export const storedTitle = (title: unknown): string =>
  typeof title === "string" && !PLACEHOLDER.test(title.trim()) ? title : "";
