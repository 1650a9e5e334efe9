import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import path from "node:path";
import { wrongInput } from "@/lib/core/request-errors";
import { unpackEntry } from "@/lib/formats/archive";
import type { InputFile } from "@/lib/formats/types";
import type { DataFolder } from "@/lib/runtime/data-folder";
import type { Upload } from "./uploads";

/** `size` is that of the whole file, also while only a part of it is there. */
export type SizedFile = InputFile & { size: number };

/** Runs `work` on one file of an uploaded zip, with the names of all, or on any other upload as it is. */
export async function withEntry<Result>(
  folder: DataFolder,
  upload: Upload,
  { index, extent }: { index: number; extent: "whole" | "sample" },
  work: (file: SizedFile, names?: string[]) => Promise<Result>,
): Promise<Result> {
  const scratch = path.join(folder.temp, `entry-${randomUUID()}`);
  try {
    const unpacked = await unpackEntry(upload, index, scratch, extent);
    const file = unpacked || index > 0 ? unpacked?.file : upload;
    if (!file) throw wrongInput(`The upload has no entry ${index}.`);
    return await work(file, unpacked?.names);
  } finally {
    await rm(scratch, { force: true });
  }
}
