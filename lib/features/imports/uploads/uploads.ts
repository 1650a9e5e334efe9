import { hash, randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { fromJson } from "@/lib/core/json";
import type { Caller } from "@/lib/core/roles";
import { DAY_MS } from "@/lib/core/values/calendar";
import type { InputFile } from "@/lib/formats/types";
import type { DataFolder } from "@/lib/runtime/data-folder";
import { linkOrCopy } from "@/lib/runtime/link-or-copy";
import type { Services } from "@/lib/runtime/services";
import { uploadNotFound } from "./errors";

/** Counted from the last byte that arrived, so a slow upload never expires under way. */
const IDLE_MS = 3 * DAY_MS;
const ID = /^[\da-f]{48}$/;

/** What tus keeps beside each upload. */
const tusInfoSchema = z.object({ size: z.number(), metadata: z.record(z.string(), z.string().nullable()).optional() });

export interface Upload extends InputFile {
  size: number;
  received: number;
}

export function uploadsFolder(folder: DataFolder): string {
  return path.join(folder.root, "uploads");
}

function ownerPrefix(caller: Caller): string {
  return hash("sha256", caller.id).slice(0, 16);
}

/** An id starts with a hash of its owner, so ownership needs no record. */
export function newUploadId(caller: Caller): string {
  return ownerPrefix(caller) + randomBytes(16).toString("hex");
}

/** The id that a kept file gets when this caller reopens its import. */
export function reopenedUploadId(caller: Caller, spooled: string): string {
  return ownerPrefix(caller) + hash("sha256", spooled).slice(0, 32);
}

/** Makes a finished upload of a file that is in the data folder already. */
export async function addUpload(folder: DataFolder, id: string, file: InputFile, size: number): Promise<void> {
  const target = path.join(uploadsFolder(folder), id);
  await mkdir(uploadsFolder(folder), { recursive: true, mode: 0o700 });
  await linkOrCopy(file.path, target).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST") throw error;
  });
  await writeFile(`${target}.json`, JSON.stringify({ id, size, offset: size, metadata: { filename: file.name } }));
}

/** To anybody else, an upload does not exist. */
export function assertOwner(id: string, caller: Caller): void {
  if (!ID.test(id) || !id.startsWith(ownerPrefix(caller))) throw uploadNotFound();
}

export function fileNameOf(metadata: Record<string, string | null> | undefined): string {
  return (
    path.win32
      .basename(metadata?.filename ?? "")
      .replace(/\p{Cc}/gu, "")
      .slice(-255) || "upload"
  );
}

async function findUpload(folder: DataFolder, id: string, caller: Caller): Promise<Upload> {
  assertOwner(id, caller);
  const file = path.join(uploadsFolder(folder), id);
  try {
    const [facts, { size: received }] = await Promise.all([readFile(`${file}.json`, "utf8"), stat(file)]);
    const { size, metadata } = fromJson(tusInfoSchema, facts);
    return { path: file, name: fileNameOf(metadata), size, received, partial: received < size };
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "ENOENT" ? uploadNotFound() : error;
  }
}

/** Runs `work` on an upload, which another request may import or remove meanwhile. */
export async function withUpload<Result>(
  folder: DataFolder,
  id: string,
  caller: Caller,
  work: (upload: Upload) => Promise<Result>,
): Promise<Result> {
  const upload = await findUpload(folder, id, caller);
  // Whatever reading a vanished file led to, be it an error or a "damaged" zip, the cause is that it has gone.
  return work(upload).finally(() => findUpload(folder, id, caller));
}

export async function removeUpload(file: string): Promise<void> {
  await Promise.all([file, `${file}.json`].map((part) => rm(part, { force: true })));
}

/** tus's own expiry counts from creation, and never removes an upload that was finished but not imported. */
export async function removeIdleUploads(services: Services<"folder">): Promise<void> {
  const folder = uploadsFolder(services.folder);
  const names = await readdir(folder).catch(() => []);
  for (const file of new Set(names.map((name) => path.join(folder, path.basename(name, ".json"))))) {
    // A reopened import's file is older than its upload.
    const found = await Promise.all([file, `${file}.json`].map((part) => stat(part).catch(() => undefined)));
    if (found.every((part) => !part || part.mtimeMs < Date.now() - IDLE_MS)) await removeUpload(file);
  }
}
