import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, readdirSync, statSync } from "node:fs";
import { rm, stat } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import type { InputFile } from "@/lib/convert/types";
import { MAX_FILE_BYTES } from "@/lib/core/limits";
import { growsTo } from "@/lib/formats/bytes";
import type { DataFolder } from "@/lib/runtime/data-folder";
import type { Job } from "@/lib/runtime/jobs/job";
import { linkOrCopy } from "@/lib/runtime/link-or-copy";
import type { Services } from "@/lib/runtime/services";
import { fileGone, fileTooLarge } from "../errors";
import { hashFile } from "./copy-file";
import { writtenSoFar } from "./written-files";

const WRITE_BUFFER_BYTES = 4 << 20;
/** A large file is hashed in about this time. One that takes longer comes slowly, and needs little of the machine. */
const ARRIVAL_MS = 1500;

/** Far less than a reader waits for a copy, since giving it up loses nothing when the same file is at hand. */
const ABANDONED_MS = 1000;

/** An import's own copy of a file, in the data folder. `spooled` is its name there. */
export const spooledSchema = z.object({
  spooled: z.uuid(),
  fileHash: z.string().length(64),
  fileBytes: z.int(),
  fileChangedAt: z.number(),
});

export type Spooled = z.infer<typeof spooledSchema>;

export const spoolPath = (folder: DataFolder, spooled: string): string => path.join(folder.files, spooled);

/** Pass `durable: false` only if the sender keeps the file until the import has ended. */
export async function spoolBytes(
  folder: DataFolder,
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  { durable = true } = {},
): Promise<Spooled> {
  const spooled = randomUUID();
  const hash = createHash("sha256");
  let fileBytes = 0;
  async function* measured(): AsyncGenerator<Uint8Array> {
    for await (const part of bytes) {
      if ((fileBytes += part.length) > MAX_FILE_BYTES) throw fileTooLarge(MAX_FILE_BYTES / 2 ** 30);
      hash.update(part);
      yield part;
    }
  }
  const file = spoolPath(folder, spooled);
  try {
    await pipeline(
      measured,
      createWriteStream(file, { mode: 0o600, flush: durable, highWaterMark: WRITE_BUFFER_BYTES }),
    );
  } catch (error) {
    await rm(file, { force: true });
    throw error;
  }
  return { spooled, fileHash: hash.digest("hex"), fileBytes, fileChangedAt: (await stat(file)).mtimeMs };
}

/** Spools a file in the data folder that will not change, by a hard link if possible. The caller may then delete it. */
export async function spoolFile(folder: DataFolder, file: string): Promise<Spooled> {
  const spooled = randomUUID();
  const { size, mtimeMs } = await stat(file);
  if (size > MAX_FILE_BYTES) throw fileTooLarge(MAX_FILE_BYTES / 2 ** 30);
  const written = writtenSoFar(file, size);
  await written?.flushed;
  const fileHash = written?.hash.digest("hex") ?? (await hashFile(file, size));
  await linkOrCopy(file, spoolPath(folder, spooled));
  return { spooled, fileHash, fileBytes: size, fileChangedAt: mtimeMs };
}

/** Whether a file has just begun to be spooled, which comes before its import is queued. */
export function isFileArriving(folder: DataFolder): boolean {
  return readdirSync(folder.files).some((spooled) => {
    const createdAtMs = statSync(spoolPath(folder, spooled), { throwIfNoEntry: false })?.birthtimeMs ?? 0;
    return Math.abs(Date.now() - createdAtMs) < ARRIVAL_MS;
  });
}

export function removeSpooled(folder: DataFolder, spooled: string): Promise<void> {
  return rm(spoolPath(folder, spooled), { force: true });
}

function inputFileOf(folder: DataFolder, job: Job): InputFile & { length: number } {
  return { path: spoolPath(folder, job.spooled ?? "gone"), name: job.file!, length: job.fileBytes! };
}

/**
 * For a command that brings the job's file again: waits until the job's own copy is whole. If the command that made
 * it was killed, it is removed, so that the job fails at once and holds up no other.
 */
export async function keepIfWhole(folder: DataFolder, job: Job): Promise<boolean> {
  const file = inputFileOf(folder, job);
  if (await growsTo(file.path, file.length, ABANDONED_MS)) return true;
  await rm(file.path, { force: true });
  return false;
}

/** The job's file, without waiting for its copy to end. Nothing read from it counts until `spooledFileOf` has passed. */
export async function growingFileOf(services: Services<"catalog" | "folder">, job: Job): Promise<InputFile> {
  const file = inputFileOf(services.folder, job);
  const found = await stat(file.path).catch(() => undefined);
  return found && found.size < file.length ? { ...file, growing: true } : spooledFileOf(services, job);
}

/** The job's file, if it is whole and has the bytes that were hashed. */
export async function spooledFileOf(services: Services<"catalog" | "folder">, job: Job): Promise<InputFile> {
  const file = inputFileOf(services.folder, job);
  await growsTo(file.path, file.length);
  const found = await stat(file.path).catch(() => undefined);
  // What was not yet flushed when the machine went down may be damaged.
  const untouched =
    found?.size === file.length &&
    found.mtimeMs === job.fileChangedAt &&
    found.ctimeMs > Date.now() - os.uptime() * 1000;
  if (untouched || (found && (await hashFile(file.path, file.length)) === job.fileHash)) return file;
  return giveUpFile(services, job);
}

/** Chunks may have been read from a changed or incomplete file, so no retry may build on them. */
export async function giveUpFile(services: Services<"catalog" | "folder">, job: Job): Promise<never> {
  await releaseFile(services, job);
  throw fileGone(job.file!);
}

export async function releaseFile(
  services: Services<"catalog" | "folder">,
  { id, spooled }: Pick<Job, "id" | "spooled">,
): Promise<void> {
  if (spooled === null) return;
  await services.catalog.job.update({ where: { id }, data: { spooled: null } });
  await removeSpooled(services.folder, spooled);
}
