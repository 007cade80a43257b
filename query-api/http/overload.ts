/**
 * A search holds the thread, so under overload requests queue unseen in the event loop's present turn.
 * Gives how long ago that turn met its first request: the least that the one in hand has waited.
 */
export function createWaitClock(): (now: number) => number {
  let turnStartedAt: number | undefined;
  const endTurn = () => {
    turnStartedAt = undefined;
  };
  return (now) => {
    if (turnStartedAt === undefined) {
      turnStartedAt = now;
      setImmediate(endTurn);
    }
    return now - turnStartedAt;
  };
}
