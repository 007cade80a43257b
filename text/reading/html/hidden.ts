import type { Attributes } from "./attributes.js";

const HIDING_STYLE = new RegExp(
  `(?:^|;)(?:${[
    "display:none",
    "visibility:(?:hidden|collapse)",
    "font-size:(?:0(?:\\.0+)?[a-z%]*|(?:0?\\.\\d+|[12])p[xt])(?:;|!|$)",
    "opacity:0(?:\\.0+)?(?:;|!|$)",
    "color:transparent",
    "(?:text-indent|left|right|top|margin-left|margin-top):-(?:\\d{4}|999)",
  ].join("|")})`,
);
const NO_ROOM = /(?:^|;)(?:max-)?(?:height|width):[01](?:px)?(?:;|!|$)/;
const COLOURS = new Map([
  ["white", "#ffffff"],
  ["black", "#000000"],
]);

function colourOf(style: string, property: RegExp): string | undefined {
  const colour = property.exec(style)?.[1];
  return colour && (COLOURS.get(colour) ?? colour.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3"));
}

function styleHides(spelling: string): boolean {
  const style = spelling.replace(/\s+/g, "").toLowerCase();
  if (HIDING_STYLE.test(style)) return !isEffect(style);
  if (style.includes("overflow:hidden") && NO_ROOM.test(style) && !style.includes("padding")) return true;
  const ink = colourOf(style, /(?:^|;)color:([^;!]+)/);
  return ink !== undefined && ink === colourOf(style, /(?:^|;)background(?:-color)?:([^;!]+)/);
}

/** Text that is about to fade in, or that is painted with a gradient. */
const isEffect = (style: string): boolean =>
  !style.includes("display:none") && /transform:|transition|animation|background-clip:text/.test(style);

const FONT_SIZE = /font-size[^;]*/gi;

export const setsFontSize = ({ style }: Attributes): boolean => style !== undefined && style.search(FONT_SIZE) >= 0;

/** Of an element that hides its text. Layouts give a box the size 0, and what is in it a real one. */
export const hidesOnlyBySize = ({ hidden, style = "" }: Attributes): boolean =>
  hidden === undefined && !styleHides(style.replace(FONT_SIZE, ""));

const OPENS_ON_DEMAND =
  /(?<![a-z])(?:tabs?|panes?|nav|faq|more)(?![a-z])|tab-?(?:content|pane)|panel|collaps|accordion|toggle|expand|spoiler|answer|slide|carousel|dropdown|menu|modal|dialog|popup|tooltip/i;

/**
 * Whether an element's own attributes keep its text from every reader. What a reader can open (a tab, an accordion,
 * the target of a control seen earlier on the page) is not hidden.
 */
export function hidesText(name: string, attributes: Attributes, controlledIds: ReadonlySet<string>): boolean {
  const { hidden, style } = attributes;
  if (hidden === undefined ? style === undefined || !styleHides(style) : hidden === "until-found") return false;
  // A page that hides all of itself, or its landmarks, is waiting for a script to show them.
  if (/^(?:html|body|main|nav|dialog|details)$/.test(name)) return false;
  if (attributes["aria-labelledby"] !== undefined || attributes["x-show"] !== undefined) return false;
  const id = attributes.id ?? "";
  // React streams parts of a page hidden and then moves them into place, and Webflow fades elements in.
  if (/S:[\da-f]+$/.test(id) || attributes["data-w-id"] !== undefined) return false;
  return !controlledIds.has(id) && !OPENS_ON_DEMAND.test(`${attributes.role} ${attributes.class} ${id}`);
}

/** Adds the ids of the elements that this one shows when it is pressed. */
export function noteControlledIds(attributes: Attributes, ids: Set<string>): void {
  const targets = attributes["aria-controls"] ?? attributes["data-target"] ?? attributes["data-bs-target"];
  const found =
    targets?.replaceAll("#", "").split(" ", 20) ?? attributes.onclick?.slice(0, 200).match(/(?<=['"#])[\w-]+(?=['"])/g);
  if (found) for (const id of found) if (id) ids.add(id);
}
