import { type Logger, pino } from "pino";

export type Log = Logger;

/** JSON lines on standard error. `LOG_LEVEL` overrides the level. */
export function createLog(level: string): Log {
  return pino(
    {
      level: process.env.LOG_LEVEL || level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // Drivers hang the whole statement, with users' values in it, on their errors.
      redact: { paths: ["err.sql", "err.command"], remove: true },
    },
    process.stderr,
  );
}
