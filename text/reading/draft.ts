import type { ReadPage } from "../../schemas/page.js";

/** What the reader of one format found. `readPage` tidies it and fills in the rest. */
export interface Draft extends Partial<Omit<ReadPage, "fileType" | "language" | "region">> {
  blocks: ReadPage["blocks"];
  /** Language tags as the document spells them, the most trusted first. */
  locales?: string[];
  /** A region stated on its own, apart from any language. */
  place?: string;
}
