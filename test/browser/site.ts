import { linksTo } from "../support/pages.js";
import { startSite } from "../support/site.js";

export const MARKUP = "<img src=x onerror=alert(1)>";

const article = (title, text, lang = "en") =>
  `<html lang="${lang}"><title>${title}</title><main><h1>${title}</h1><p>${text}</p></main></html>`;

/** Two pages of results about rivers, a page in German, a page that quotes markup, and a broken link. */
export function startRiverSite() {
  const quoted = MARKUP.replace("<", "&lt;");
  const routes = {
    "/otter": article("Otters", "Otters catch fish in the river, and sleep in a holt."),
    "/de": article("Der Fluss", "Der Fluss heißt auf Englisch river, und er fließt durch das ganze Tal.", "de"),
    "/markup": article(`Voles ${quoted}`, `Voles &amp; shrews ${quoted} ${"burrow".repeat(30)}`),
  };
  for (let mile = 1; mile <= 12; mile++) {
    routes[`/mile${mile}`] = article(`Mile ${mile}`, `The river passes ${`marker${mile} `.repeat(mile)}on its way.`);
  }
  return startSite({ ...routes, "/": `<title>Home</title>${linksTo(...Object.keys(routes), "/broken")}` });
}
