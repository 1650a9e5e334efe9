// These stand apart from the schemas in views.ts so that pages can use them without loading zod.

/** `taken`: its import is waiting or running. `imported` and `failed`: that has ended, but the file is still there. */
export const fileStates = [
  "ready",
  "badName",
  "unmatched",
  "noMarker",
  "loneMarker",
  "settling",
  "taken",
  "imported",
  "failed",
] as const;
export type FileState = (typeof fileStates)[number];

export const takenStates: string[] = ["taken", "imported", "failed"] satisfies FileState[];
/** Files that the source wants and has not dealt with yet. */
export const waitingStates: string[] = ["badName", "noMarker", "settling", "ready", "taken"] satisfies FileState[];

/** The `startedBy` of a scheduled poll. */
export const SCHEDULE = "schedule";

/** For a source that follows its files and names no schedule: every five seconds. */
export const FOLLOW_SCHEDULE = "*/5 * * * * *";
