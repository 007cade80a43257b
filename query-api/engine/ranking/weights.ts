/** Every number that shapes the order of results. */
export const WEIGHTS = {
  /**
   * What one occurrence adds to a posting: to its text weight, which counts for less on a long page, and to its label
   * weight, which does not. These are folded into the index, so a change needs a new format number.
   */
  occurrence: {
    body: { text: 1, label: 0 },
    opening: { text: 1, label: 0.25 },
    heading: { text: 1, label: 2 },
    definition: { text: 1, label: 3 },
    description: { text: 1, label: 0 },
    title: { text: 1, label: 2 },
    url: { text: 0, label: 1 },
    boilerplate: { text: 0.25, label: 0 },
  },
  /** A piece of a longer word, against the word alone. Also folded in. */
  piece: 0.25,

  /** BM25's k1 and b. */
  saturation: 1.6,
  lengthEffect: 0.7,
  /** Labels and anchors level off apart from the text, so that they still tell pages apart that all use a word often. */
  label: 0.5,
  labelSaturation: 4,
  anchor: 0.6,
  anchorSaturation: 2,
  /** Another form of a word, against the form that was typed. In eighths. */
  otherForm: 0.75,
  synonym: 0.8,
  /** A dotted or hyphenated name found whole, on top of its words. */
  joined: 0.5,
  /** The whole query as a title or as an anchor's text. */
  name: 0.6,

  /** The score is multiplied by the share of the query that a page matches, to this power. */
  completeness: 1,
  /** In a query of up to this many words, a page with all of them beats any page without. */
  shortQuery: 4,

  authority: 0.02,
  trust: 0.05,
  spam: 0.9,
  slowness: 0.03,
  localCountry: 0.15,

  /** How many of the best pages have their positions read for the bonuses below. */
  closeReading: 20,
  /** Two words of the query side by side and in order, or only near each other. */
  adjacent: 0.2,
  near: 0.1,
  /** The one place in the page where the query's words gather most. */
  bestPlace: 0.2,
  emphasis: { body: 1, opening: 1.2, heading: 2, definition: 2.5, description: 1, title: 2, url: 1, boilerplate: 0.3 },
  placeReach: 8,
  stopWord: 0.5,
  /** For the best two pages of each site. */
  variety: 0.05,
};

/** Weights are stored as whole numbers of these parts, and so add up the same in any order. */
export const STORED_PARTS = 4;
export const FORM_PARTS = 8;

/** Pages that take more milliseconds than each of these to load lose one step more. */
export const SLOWNESS_STEPS = [2_000, 5_000];
