import { z } from "zod";
import { failureSchema } from "@/lib/core/failure";
import { jobStates } from "@/lib/runtime/jobs/job";
import { storedSourceSchema } from "./definition";
import { fileStates } from "./states";

const timeOrNull = z.iso.datetime().nullable();

/** A file that a poll could not download, import or move. */
const failedFileSchema = z
  .object({
    file: z.string().describe("For a file in a zip, `a.zip/b.csv`"),
    importId: z.int().nullable().describe("Null if it failed before it had an import, or after"),
    error: failureSchema,
  })
  .meta({ id: "FailedFile" });

export const sourceViewSchema = storedSourceSchema
  .extend({
    status: z.object({
      version: z.string().describe("Of the definition, for saving an edit of it"),
      health: z.enum(["paused", "failing", "late", "ok", "new"]),
      paused: z.boolean(),
      polling: z.boolean(),
      error: failureSchema.nullable().describe("Why the last poll could not do its work, or the next one will not"),
      heldUpBy: failureSchema.nullable().describe("The transient fault that the unfinished poll is waiting out"),
      failedFiles: z.array(failedFileSchema).describe("Those of the latest poll that found files"),
      lastPollAt: timeOrNull,
      lastFileAt: timeOrNull,
      nextPollAt: timeOrNull,
      waiting: z.int(),
    }),
  })
  .meta({ id: "Source" });

export const pollCountsSchema = z.object({
  imported: z.int(),
  repeated: z.int().describe("Files whose bytes the dataset already had"),
  failed: z.int(),
  waiting: z.int(),
  settling: z.int().describe("Of the waiting ones, those that only need more time"),
});

export const pollProgressSchema = pollCountsSchema.extend({
  imports: z.array(z.int()),
  failedFiles: z.array(failedFileSchema).optional().describe("Absent until a file fails"),
});

export const pollViewSchema = z.object({
  id: z.int(),
  state: z.enum(jobStates),
  startedBy: z.string(),
  createdAt: z.iso.datetime(),
  finishedAt: timeOrNull,
  tally: pollCountsSchema.nullable(),
  failedFiles: z.array(failedFileSchema),
  error: failureSchema.nullable(),
});

export const inboxFileViewSchema = z.object({
  name: z.string(),
  size: z.int(),
  modifiedAt: timeOrNull,
  state: z.enum(fileStates),
  readyAt: timeOrNull.describe("When a settling file will count as complete"),
  importId: z.int().nullable(),
  behind: z.int().nullable().describe("The import that must end before this file's turn"),
  problem: failureSchema.nullable(),
});

export type FailedFile = z.output<typeof failedFileSchema>;
export type SourceView = z.output<typeof sourceViewSchema>;
export type PollProgress = z.output<typeof pollProgressSchema>;
export type PollView = z.output<typeof pollViewSchema>;
export type InboxFileView = z.output<typeof inboxFileViewSchema>;
