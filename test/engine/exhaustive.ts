import { rarity, standingFactor } from "../../query-api/engine/ranking/formulas.js";
import { WEIGHTS } from "../../query-api/engine/ranking/weights.js";

// The slow and obvious scorer. It reads no index: a page is `{ url, words, anchors, authority, … }`, with no title and
// all of its words in one paragraph that starts with a word that no query has. "w1s" is another form of "w1".

const formsOf = (word) => [word, `${word}s`];
const count = (words, word) => words.filter((each) => each === word).length;
const inRow = (words, phrase) => ` ${words.join(" ")} `.includes(` ${phrase.join(" ")} `);
const has = (page, word) => formsOf(word).some((form) => page.words.includes(form) || page.anchors.includes(form));
const sum = (values) => values.reduce((a, b) => a + b, 0);

function strength(text, anchor, relativeLength, manner) {
  const { saturation, lengthEffect, anchorAsText, anchorSaturation } = WEIGHTS;
  const mentions = text + anchorAsText * anchor;
  const bm25 = mentions / (mentions + saturation * (1 - lengthEffect + lengthEffect * relativeLength));
  return bm25 + (manner.anchor * anchor) / (anchor + anchorSaturation);
}

/** Every match, the best first, with its score before positions are read. */
export function scoreEveryPage(pages, { words, phrase, without, site, lang, privileged }) {
  const visible = pages.filter((page) => !page.removed && !page.duplicate && (privileged || !page.restricted));
  const averageLength = sum(visible.map((page) => page.words.length)) / visible.length;
  const asked = [...phrase, ...words];
  const weights = Object.fromEntries(
    asked.map((word) => {
      const holders = formsOf(word).map((form) => visible.filter((page) => page.words.includes(form)).length);
      return [word, rarity(sum(holders), visible.length)];
    }),
  );
  const isKnown = (word) => visible.some((page) => has(page, word));
  const needs = [phrase, ...words.map((word) => [word])].filter((need) => need.length > 0);
  const known = needs.filter((need) => need.every(isKnown));
  const manner = needs.length > WEIGHTS.shortQuery ? WEIGHTS.question : WEIGHTS.lookUp;
  const weightOf = (some) => sum(some.flat().map((word) => weights[word]));
  const amount = (list, word) => count(list, word) + Math.min(7 / 8, manner.otherForm) * count(list, `${word}s`);

  return visible
    .filter((page) => (!site || page.url.includes(`//${site}/`)) && (!lang || page.language === lang))
    .filter((page) => !without.some((word) => has(page, word)) && (phrase.length === 0 || inRow(page.words, phrase)))
    .map((page) => {
      const scoreOf = (word) =>
        weights[word] *
        strength(amount(page.words, word), amount(page.anchors, word), page.words.length / averageLength, manner);
      const met = known.filter((need) => need.every((word) => has(page, word)));
      const share = weightOf(met) / weightOf(known);
      const completeness = manner.prefersComplete || share % 1 === 0 ? share : 0.99;
      const factor = completeness * standingFactor(page.authority, 0, 0);
      const leads = met.length === known.length && known.length <= WEIGHTS.shortQuery;
      return { url: page.url, leads, score: sum(asked.map(scoreOf)) * factor };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.leads - a.leads || b.score - a.score);
}
