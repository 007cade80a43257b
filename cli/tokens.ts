import { UserError } from "../platform/errors.js";

/** A secret from a file often ends in a line break, which no header could carry. */
function tokenIn(variable: string): string | undefined {
  const token = process.env[variable]?.trim();
  if (token && /[^ -~]/.test(token)) throw new UserError(`${variable} may hold only ASCII letters, digits and signs`);
  return token || undefined;
}

export const givenAdminToken = () => tokenIn("FRESHET_ADMIN_TOKEN");
export const givenSearchToken = () => tokenIn("FRESHET_SEARCH_TOKEN");
