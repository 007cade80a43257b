import type { Logger } from "../../platform/logger.js";
import type { ApiSettings } from "../../schemas/settings/api.js";
import type { News } from "../answers.js";
import type { Found, SearchRequest } from "../engine/types.js";
import type { Operations } from "../operations.js";

/** The search engine: in this thread, or behind another node's API. */
export interface Finder {
  /** `address` is the visitor's, for a finder that passes the search on. */
  search(request: SearchRequest, address?: string): Found | Promise<Found>;
  suggest(q: string, options: { limit: number; privileged: boolean }): string[] | Promise<string[]>;
}

export interface AppContext {
  finder: Finder;
  /** Where the home page gets its stories. */
  desk?: { news(limit: number, privileged: boolean): Promise<News> };
  operations: Operations;
  tokens: { admin: string[]; search?: string };
  settings: ApiSettings;
  logger: Logger;
  isReady(): boolean;
}

/** False for a web front, which has no stores to operate. */
export const hasOperator = ({ tokens }: AppContext): boolean => tokens.admin.length > 0;
