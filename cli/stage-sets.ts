import { isFetchStage } from "../web/scope/pools.js";

/** For commands that promise to make no request to any site. */
export const withoutFetching = (stage: string): boolean =>
  !isFetchStage(stage) && !["schedule", "expedite", "subscribe"].includes(stage);
