/** A mistake or condition that the person running Freshet can fix. Its message is shown alone, with no stack. */
export class UserError extends Error {}

/** A store is down, full or too busy. The same work may succeed later, so it is retried and never dead-lettered. */
export class Unavailable extends Error {}

export const messageOf = (error: unknown): string =>
  (error instanceof Error
    ? error.message || (error as NodeJS.ErrnoException).code || error.name
    : String(error)
  ).trim();

/** A cause that was worded as part of a sentence, made to stand alone. */
export const asSentence = (cause: string): string => `${cause[0].toUpperCase()}${cause.slice(1).replace(/\.$/, "")}.`;

/** For work that goes on beside other work: its failure is met where it is awaited, or not at all. */
export function awaitedLater<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}
