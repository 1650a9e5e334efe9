import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { link, rm, stat, utimes } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { InputFile } from "@/lib/conversion/types";
import type { Job } from "@/lib/jobs/job";
import { MAX_FILE_BYTES } from "@/lib/reading/limits";
import type { Services } from "@/lib/services";
import { fileGone, fileTooLarge } from "./errors";

const BLOCK_BYTES = 1 << 20;

/** Millrace's own copy of a file: the sender's may change or vanish while it is imported. */
export interface Spooled {
  spooled: string;
  fileHash: string;
  fileBytes: number;
}

export const spoolPath = ({ folder }: Services, spooled: string): string => path.join(folder.files, spooled);

/** Pass `durable: false` only if the sender keeps the file until the import has ended. */
export async function spoolBytes(
  services: Services,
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
  const file = spoolPath(services, spooled);
  try {
    await pipeline(measured, createWriteStream(file, { mode: 0o600, flush: durable, highWaterMark: 4 * BLOCK_BYTES }));
  } catch (error) {
    await rm(file, { force: true });
    throw error;
  }
  return { spooled, fileHash: hash.digest("hex"), fileBytes };
}

async function hashOf(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const part of createReadStream(file, { highWaterMark: BLOCK_BYTES })) hash.update(part as Buffer);
  return hash.digest("hex");
}

/** Spools a finished file that lies in the data folder, without copying it. The caller may then delete its own name. */
export async function spoolFile(services: Services, file: string): Promise<Spooled> {
  const spooled = randomUUID();
  const fileHash = await hashOf(file);
  // Housekeeping tells a stray file by its age.
  await utimes(file, new Date(), new Date());
  await link(file, spoolPath(services, spooled));
  return { spooled, fileHash, fileBytes: (await stat(file)).size };
}

export function removeSpooled(services: Services, spooled: string): Promise<void> {
  return rm(spoolPath(services, spooled), { force: true });
}

export async function spooledFileOf(services: Services, job: Job): Promise<InputFile> {
  const file = { path: spoolPath(services, job.spooled ?? "gone"), name: job.file! };
  const found = await stat(file.path).catch(() => undefined);
  // What was not yet flushed when the machine went down may be damaged.
  const beforeBoot = found && found.mtimeMs < Date.now() - os.uptime() * 1000;
  if (found?.size !== job.fileBytes || (beforeBoot && (await hashOf(file.path)) !== job.fileHash))
    throw fileGone(file.name);
  return file;
}

export async function releaseFile(services: Services, { id, spooled }: Pick<Job, "id" | "spooled">): Promise<void> {
  if (spooled === null) return;
  await services.catalog.job.update({ where: { id }, data: { spooled: null } });
  await removeSpooled(services, spooled);
}
