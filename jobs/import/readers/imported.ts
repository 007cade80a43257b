/** What is unknown is "", 0 or empty. */
export interface ImportedPage {
  url: string;
  contentType: string;
  body: Buffer;
  robotsHeader: string;
  publishedAt: number;
  language: string;
  links: string[];
  /** The address of the directory whose index file it is, which is what links name. */
  directoryUrl?: string;
  /** Where it was read, for messages. */
  place: string;
}

export interface ImportProblem {
  place: string;
  problem: string;
}

export type Imported = ImportedPage | ImportProblem;

export interface ImportOptions {
  /** Where a folder's files are served, and what relative URLs in JSON Lines are resolved against. */
  baseUrl?: string;
  /** The limit for one record or file, after decompression. */
  maxBytes: number;
}

export const importedPage = (
  page: Pick<ImportedPage, "url" | "contentType" | "body" | "place"> & Partial<ImportedPage>,
): ImportedPage => ({ robotsHeader: "", publishedAt: 0, language: "", links: [], ...page });
