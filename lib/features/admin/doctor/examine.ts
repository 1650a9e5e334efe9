import { existsSync } from "node:fs";
import { access, constants, stat, statfs } from "node:fs/promises";
import path from "node:path";
import { diskFull } from "@/lib/core/disk-full";
import { messageOf } from "@/lib/core/errors";
import { type Finding, gibibytes, judge } from "@/lib/core/finding";
import type { Settings } from "@/lib/runtime/settings";
import { examineStore } from "@/lib/store";

const ENOUGH_BYTES = 5 * 2 ** 30;
const LEAST_BYTES = 2 ** 28;
const FULL_BYTES = 2 ** 20;

export async function freeBytes(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

async function examineFolder(dataFolder: string): Promise<Finding[]> {
  let nearest = dataFolder;
  while (!existsSync(nearest)) nearest = path.dirname(nearest);
  const { mode } = await stat(nearest);
  const writable = await access(nearest, constants.W_OK).then(
    () => (mode & constants.S_IFDIR) !== 0,
    () => false,
  );
  const isPrivate = nearest !== dataFolder || process.platform === "win32" || (mode & 0o077) === 0;
  const free = await freeBytes(nearest);
  const makePrivate = "Other accounts can look into it. Give it mode 700.";
  const unwritable = `${nearest} is no folder that this account may write to. Fix that, or set MILLRACE_DATA.`;
  return [
    writable
      ? judge("data folder", isPrivate, `${dataFolder}.`, "warning", makePrivate)
      : { check: "data folder", verdict: "problem", message: unwritable },
    judge(
      "disk",
      free >= ENOUGH_BYTES,
      `${gibibytes(free)} free.`,
      free >= LEAST_BYTES ? "warning" : "problem",
      free >= FULL_BYTES
        ? "Each file is copied here while it is imported. Free some space."
        : diskFull(undefined).message,
    ),
  ];
}

/** A check that cannot even be made is a finding too. */
function attempt(check: string, run: () => Promise<Finding[]>): Promise<Finding[]> {
  return run().catch((error: unknown) => [{ check, verdict: "problem", message: messageOf(error) }]);
}

/** It needs only the settings, so that it can say why Millrace will not start. */
export async function examine({ dataFolder, databaseUrl, redisUrl }: Settings): Promise<Finding[]> {
  const parts = await Promise.all([
    attempt("data folder", () => examineFolder(dataFolder)),
    attempt("database", () => examineStore(databaseUrl)),
    attempt("redis", async () => (redisUrl ? (await import("./redis")).examineRedis(redisUrl) : [])),
  ]);
  return parts.flat();
}
