/** A document that Freshet cannot index. The message is the reason that the operator is shown. */
export class Unreadable extends Error {}

// Past these a document is refused.
export const MAX_DOCUMENT_BYTES = 64 * 2 ** 20;
export const MAX_DEPTH = 20_000;
export const MAX_ELEMENTS = 2_000_000;
export const MAX_UNZIPPED_BYTES = 16 * 2 ** 20;
export const MAX_CONVERSION_MS = 60_000;
export const MAX_CONVERSION_BYTES = 2 ** 30;

// Past these the rest is left out, and the document is still indexed.
export const MAX_TEXT_CHARACTERS = 8_000_000;
export const MAX_BLOCKS = 200_000;
export const MAX_LINKS = 50_000;
/** A long base address makes much of short links. */
export const MAX_LINK_CHARACTERS = 8_000_000;
export const MAX_PDF_PAGES = 3_000;
export const MAX_TITLE_CHARACTERS = 300;
export const MAX_DESCRIPTION_CHARACTERS = 1_000;
export const MAX_ANCHOR_CHARACTERS = 200;
export const MAX_ADDRESS_CHARACTERS = 8_192;
