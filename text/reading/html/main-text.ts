import type { Region } from "./regions.js";

/** Marks the regions that are not the page's own content. Regions come in document order, the whole page first. */
export function markBoilerplate(regions: Region[], _isArticle: boolean): void {
  for (const region of regions) region.boilerplate = region.purpose === "furniture" || !!region.parent?.boilerplate;
}
