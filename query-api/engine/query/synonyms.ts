import { memo } from "../../../text/analysis/memo.js";
import { stem } from "../../../text/analysis/stem.js";
import { isStopWord } from "../../../text/analysis/stop-words.js";
import { type Unit, unitsOf } from "../../../text/analysis/words.js";

/** A run of a query's words, and the terms of something else that it may be called. */
export interface Synonym {
  start: number;
  end: number;
  terms: string[];
}

const rootOf = memo(10_000, stem);
const rootsOf = (units: Unit[]) => units.map(({ folded }) => rootOf(folded));

export class Synonyms {
  private readonly byRoots = new Map<string, string[][]>();
  private longest = 0;

  constructor(groups: string[][]) {
    for (const group of groups) {
      const members = group.map((text) => unitsOf(text.normalize())).filter((units) => units.length > 0);
      for (const member of members) {
        const key = rootsOf(member).join(" ");
        const others = members.filter((other) => other !== member).map(tellingTerms);
        this.byRoots.set(key, [...(this.byRoots.get(key) ?? []), ...others]);
        this.longest = Math.max(this.longest, member.length);
      }
    }
  }

  in(units: Unit[]): Synonym[] {
    if (this.longest === 0) return [];
    const roots = rootsOf(units);
    const found: Synonym[] = [];
    for (let start = 0; start < roots.length; start++) {
      for (let end = start + 1; end <= Math.min(roots.length, start + this.longest); end++) {
        for (const terms of this.byRoots.get(roots.slice(start, end).join(" ")) ?? [])
          found.push({ start, end, terms });
      }
    }
    return found;
  }
}

function tellingTerms(units: Unit[]): string[] {
  const telling = units.filter(({ folded }) => !isStopWord(folded));
  return (telling.length > 0 ? telling : units).map(({ term }) => term);
}
