/** For commands that promise to make no request to any site. */
export const withoutFetching = (stage: string): boolean => !["fetch", "schedule", "expedite"].includes(stage);
