import { BOOKMARKED, FIELD, FIELD_MASK, FLAGS_MASK, PIECE } from "../../../schemas/records/tokens.js";

type ByField = Record<keyof typeof FIELD, number>;

/** What depends on whether a query names something or describes it. */
export interface Manner {
  /** Whether the score is multiplied by the share of the query that a page matches. */
  prefersComplete: boolean;
  /** Another form of a word, against the form that was typed. In eighths. */
  otherForm: number;
  /** Labels and anchors level off apart from the text, so they still tell pages apart that all use a word often. */
  label: number;
  anchor: number;
  /** Two words of the query side by side and in order, or only near each other. */
  adjacent: number;
  near: number;
  /** The one place in the page where the query's words gather most. */
  bestPlace: number;
  /** How often the words come again around that place. */
  dwelling: number;
  /** A word at a place that readers are sent to: the title, a heading or a bookmark. */
  signpost: number;
}

/** Every number that shapes the order of results. */
export const WEIGHTS = {
  /**
   * What one occurrence adds to a posting: to its text weight, which counts for less on a long page, and to its label
   * weight, which does not. These, `bookmarked` and `piece` are folded into the index, so a change needs a new format number.
   */
  text: {
    body: 1,
    opening: 1,
    entry: 1,
    link: 0.25,
    heading: 1,
    shortHeading: 1,
    definition: 1,
    description: 1,
    title: 1,
    url: 0,
    boilerplate: 0.25,
  },
  labels: {
    body: 0,
    opening: 0,
    entry: 1,
    link: 0,
    heading: 1.5,
    shortHeading: 2.5,
    definition: 4,
    description: 0,
    title: 2,
    url: 2.5,
    boilerplate: 0,
  },
  /** What standing near a bookmark adds to an occurrence's label weight. */
  bookmarked: 1,
  /** A piece of a longer word, against the word alone. */
  piece: 0.25,

  /** BM25's k1 and b. */
  saturation: 1.8,
  lengthEffect: 0.55,
  labelSaturation: 2.5,
  anchorSaturation: 2,
  /** An anchor also counts as this much of the page's own text. */
  anchorAsText: 1,
  synonym: 0.8,
  /** A word that the query has more than once, for each further time. */
  repeat: 0.6,
  /** A dotted or hyphenated name found whole, on top of its words. */
  joined: 0.5,
  /** Two words of the query found written as one. */
  compound: 0.3,
  /** A word that was typed in capitals and is found so, on top of the word itself. */
  capitals: 1,
  /** The whole query as a title or as an anchor's text. */
  topic: 0.5,

  /** A query of up to this many words is a look-up, in which a page with all of them beats any page without. */
  shortQuery: 4,
  lookUp: {
    prefersComplete: true,
    otherForm: 0.75,
    label: 0.5,
    anchor: 0.45,
    adjacent: 0.35,
    near: 0.1,
    bestPlace: 0.35,
    dwelling: 0.8,
    signpost: 1,
  },
  question: {
    prefersComplete: false,
    otherForm: 1,
    label: 0.2,
    anchor: 0.6,
    adjacent: 0.2,
    near: 0.1,
    bestPlace: 0.1,
    dwelling: 0,
    signpost: 0.1,
  },

  authority: 0.02,
  trust: 0.05,
  spam: 0.9,
  slowness: 0.03,
  localCountry: 0.15,

  /** How many of the best pages have their positions read, for nearness and the best place. */
  closeReading: 12,
  /** How much a word says about the place where it stands. */
  emphasis: {
    body: 1,
    opening: 1.2,
    entry: 2,
    link: 0.5,
    heading: 2,
    shortHeading: 2,
    definition: 2.5,
    description: 1,
    title: 2,
    url: 2.5,
    boilerplate: 0.3,
  },
  /** A link whose text is the whole query is a place too. */
  topicEmphasis: 1,
  /** For a page that has only a synonym, or the words written as one. */
  standInEmphasis: 0.5,
  /** A word that was typed in capitals and is not written so, and the other way round. */
  lacksCapitals: 0.25,
  hasCapitals: 0.6,
  placeReach: 8,
  dwellingReach: 60,
  dwellingSaturation: 2,
  stopWord: 0.5,
  /** For the best page of each site. */
  variety: 0.08,
};

/** Weights are stored as whole numbers of these parts, and so add up the same in any order. */
export const STORED_PARTS = 4;
export const FORM_PARTS = 8;

/** Pages that take more milliseconds than each of these to load lose one step more. */
export const SLOWNESS_STEPS = [2_000, 5_000];

/** A weight for each field, as a table by an occurrence's flags. */
export function byFlags(weights: ByField, bookmarked = 0): Float64Array {
  const names = Object.keys(FIELD) as (keyof ByField)[];
  return Float64Array.from({ length: FLAGS_MASK + 1 }, (_, flags) => {
    const name = names.find((each) => FIELD[each] === (flags & FIELD_MASK)) ?? "body";
    return (weights[name] + (flags & BOOKMARKED ? bookmarked : 0)) * (flags & PIECE ? WEIGHTS.piece : 1);
  });
}
