import { seeded, wordsOf, zipf } from "./seeded.js";

const titleOf = (number: number) => wordsOf(seeded(-1 - number), 4);

/** From 60 to 900 words, 310 on average. A link's text is the start of its target's title. */
export function generatedPage(number: number, links: { url: string; to: number }[], edition = 0): string {
  const random = seeded(number * 7919 + edition * 104_729);
  const paragraphs = Math.round(2 * 15 ** random());
  const text = Array.from({ length: paragraphs }, (_, at) => {
    const heading = at % 4 === 3 ? `<h2 id="part${at}">${wordsOf(random, 3)}</h2>` : "";
    return `${heading}<p>${wordsOf(random, 30)}.</p>`;
  });
  const anchors = links.map(({ url, to }) => {
    const words = titleOf(to).split(" ", 1 + zipf(random, 4));
    return `<p>${wordsOf(random, 4)} <a href="${url}">${words.join(" ")}</a></p>`;
  });
  const title = titleOf(number);
  return `<html lang="en"><title>${title}</title><main><h1>${title}</h1>${text.join("")}${anchors.join("")}</main>`;
}
