import { ROBOT_NAME } from "./robots.js";

export interface Directives {
  noindex: boolean;
  nofollow: boolean;
}

/** A word before a colon names a robot, unless it is one of these. */
const TAKES_A_VALUE = /^(?:max-[a-z-]+|unavailable_after)$/;

/** The words of one header or tag that speak to Freshet. A robot's name holds until the next name. */
function wordsForUs(line: string): string[] {
  let forUs = true;
  return line.split(/[,;]/).flatMap((item) => {
    const [, name, rest = ""] = /^(?:([a-z*][\w-]*)\s*:)?(.*)/s.exec(item.trim().toLowerCase()) ?? [];
    if (name && TAKES_A_VALUE.test(name)) return [];
    if (name) forUs = name === ROBOT_NAME || name === "*" || name === "robots";
    return forUs ? rest.split(/\s+/) : [];
  });
}

/** What `X-Robots-Tag` headers (one a line) and robots meta tags ask of Freshet. The stricter word wins. */
export function directivesOf(robotsHeader: string, robotsMeta: string[]): Directives {
  const words = [...robotsHeader.split("\n"), ...robotsMeta].flatMap(wordsForUs);
  const none = words.includes("none");
  return { noindex: none || words.includes("noindex"), nofollow: none || words.includes("nofollow") };
}
