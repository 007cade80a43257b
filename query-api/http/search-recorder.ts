import { messageOf } from "../../platform/errors.js";
import type { SearchMade } from "../operations.js";
import type { AppContext } from "./context.js";

const FLUSH_MS = 1000;
const MAX_BUFFERED = 20_000;

/** Hands searches over in batches, one at a time. What the stores cannot take is dropped, so no search waits. */
export function createRecorder({ operations, logger }: AppContext): (search: SearchMade) => void {
  let buffered: SearchMade[] = [];
  let scheduled = false;
  let failing = false;

  async function flush() {
    const batch = buffered;
    buffered = [];
    try {
      await operations.recordSearches(batch);
      failing = false;
    } catch (error) {
      if (!failing) logger.warn(`searches are not being recorded: ${messageOf(error)}`);
      failing = true;
    }
    scheduled = buffered.length > 0;
    if (scheduled) setTimeout(flush, FLUSH_MS).unref();
  }

  return (search) => {
    if (buffered.length < MAX_BUFFERED) buffered.push(search);
    if (!scheduled) setTimeout(flush, FLUSH_MS).unref();
    scheduled = true;
  };
}
