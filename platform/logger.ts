import { type Logger, pino } from "pino";

export type { Logger };

/** JSON lines on standard error, which leaves standard output to a command's own answer. */
export const createLogger = (level = "info"): Logger =>
  pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (name) => ({ level: name }) },
    },
    pino.destination({ fd: 2, sync: true }),
  );
