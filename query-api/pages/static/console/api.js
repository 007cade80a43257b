const TOKEN_KEY = "freshet-admin-token";

export const session = {
  token: () => sessionStorage.getItem(TOKEN_KEY),
  /** @param {string} token */
  open: (token) => sessionStorage.setItem(TOKEN_KEY, token),
  close: () => sessionStorage.removeItem(TOKEN_KEY),
};

export class SignedOut extends Error {}

/** @param {string} path @param {string} method @param {unknown} [body] */
export async function call(path, method = "GET", body = undefined) {
  const headers = { authorization: `Bearer ${session.token()}`, "content-type": "application/json" };
  const answer = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("Freshet is not answering.");
  });
  const content = await answer.json().catch(() => ({ detail: `The answer was ${answer.status}.` }));
  if (answer.status === 401 || answer.status === 403) throw new SignedOut(content.detail);
  if (!answer.ok) throw new Error(content.detail);
  return content;
}

/** @param {string} sql @returns {Promise<import("../../../operations.js").SqlResult>} */
export const select = (sql) => call("v1/sql", "POST", { sql });

/** A SQL string literal. @param {string} text */
export const quoted = (text) => `'${text.replace(/['\\]/g, "\\$&")}'`;
