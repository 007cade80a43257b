import type { Statements } from "./published.js";
import type { Region } from "./regions.js";

/** A page needs this much prose before its prose can say where the content is. */
const MIN_PROSE = 250;
/** The share of the prose that a region must hold to be taken for the place where the content is. */
const CORE_SHARE = 0.8;
const WRAPPER_SHARE = 0.6;
const MIN_MAIN_SHARE = 0.1;

const isMostlyLinks = (region: Region, share: number): boolean => region.linkText > share * region.text;

/** Adds each region's counts to its ancestors'. */
function sumUp(regions: Region[]): void {
  recountProse(regions);
  for (let at = regions.length - 1; at > 0; at--) {
    const region = regions[at];
    const parent = region.parent as Region;
    parent.text += region.text;
    parent.linkText += region.linkText;
    parent.holdsMain ||= region.holdsMain;
    parent.holdsTitle ||= region.holdsTitle;
  }
}

function leaveOut(regions: Region[], isLeftOut: (region: Region) => boolean): void {
  for (const region of regions) {
    if (region.parent) region.boilerplate ||= region.parent.boilerplate || isLeftOut(region);
  }
}

/** Takes the prose of what was left out off its ancestors' counts. */
function recountProse(regions: Region[]): void {
  for (const region of regions) region.prose = region.boilerplate ? 0 : region.ownProse;
  for (let at = regions.length - 1; at > 0; at--) (regions[at].parent as Region).prose += regions[at].prose;
}

function ancestorsOf(region: Region): Set<Region> {
  const ancestors = new Set<Region>();
  for (let next = region.parent; next; next = next.parent) ancestors.add(next);
  return ancestors;
}

function markFrames(content: Region): void {
  for (const region of ancestorsOf(content)) region.isFrame = region.ownProse === 0;
}

/** Leaves out whatever lies beside `core` and passes the test. */
function leaveOutBeside(regions: Region[], core: Region, test: (region: Region) => boolean): void {
  const ancestors = ancestorsOf(core);
  leaveOut(
    regions,
    (region) => region !== core && !ancestors.has(region) && ancestors.has(region.parent as Region) && test(region),
  );
}

const holdsParagraphs = (region: Region): boolean =>
  region.prose > region.ownProse || !/^(?:p|pre|li|dd|blockquote)$/.test(region.name);

/** The smallest container that holds nearly all of the page's prose. */
function coreOf(regions: Region[]): Region {
  const least = CORE_SHARE * regions[0].prose;
  return (
    regions.findLast(
      (region) =>
        region.prose >= least && holdsParagraphs(region) && !/^(?:[uod]l|li|dd|blockquote|tr|tbody)$/.test(region.name),
    ) ?? regions[0]
  );
}

/**
 * Marks the regions that are not the page's own content. Regions come in document order, the whole page first.
 * Only a story is cut down to its text: on a manual or an index, lists of links and captions are the content.
 */
export function markBoilerplate(
  regions: Region[],
  { isArticle, isStory }: Pick<Statements, "isArticle" | "isStory">,
): void {
  sumUp(regions);
  const page = regions[0];
  const { text, prose } = page;
  // Templates give layout wrappers names such as "sidebar-right", and leave `nav` unclosed.
  const isWrapper = (region: Region) =>
    region.holdsMain ||
    (prose >= MIN_PROSE
      ? region.prose > WRAPPER_SHARE * prose && (region.holdsTitle || !page.holdsTitle || region.prose > 0.9 * prose)
      : region.text === text || (region.holdsTitle && region.text - region.linkText > WRAPPER_SHARE * text));
  const isFurniture = (region: Region) =>
    region.purpose === "furniture" ||
    (region.purpose === "suspect" && (isArticle || !region.parent?.inContent || isMostlyLinks(region, 0.5)));
  leaveOut(regions, (region) => isFurniture(region) && !isWrapper(region));
  leaveOut(regions, (region) => region.purpose === "extra" && isArticle && !isWrapper(region) && !region.holdsTitle);
  recountProse(regions);

  const mains = regions.filter((region) => region.purpose === "main" && region.text > 0 && !region.boilerplate);
  const main = mains.length > 0 && mains[0].prose >= MIN_MAIN_SHARE * page.prose ? mains[0] : undefined;
  if (main) {
    markFrames(main);
    leaveOutBeside(regions, main, (region) => !region.holdsMain);
    recountProse(regions);
  }
  if (page.prose < MIN_PROSE) return;

  const core = coreOf(regions);
  if (isStory) {
    // Lists, tables and headings belong to the story too, where the page says how far that reaches.
    const story =
      [core, ...ancestorsOf(core)].find(({ purpose }) => purpose === "story" || purpose === "content") ?? core;
    markFrames(story);
    leaveOutBeside(regions, story, () => true);
    const ancestors = ancestorsOf(core);
    leaveOut(
      regions,
      (region) => region !== core && !ancestors.has(region) && region.prose === 0 && isMostlyLinks(region, 0.7),
    );
  } else if (!main) {
    leaveOutBeside(
      regions,
      core,
      (region) => region.linkText < page.prose && (isMostlyLinks(region, 0.5) || region.purpose === "extra"),
    );
  }
}
