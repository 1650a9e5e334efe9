import { hash } from "node:crypto";
import { createReadStream, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import path from "node:path";
import { crc32 } from "node:zlib";
import type { StoreFolders } from "../dialects/engine";

export const cacheFolder = ({ root }: StoreFolders): string => path.join(root, "cache");

export const digest = (value: unknown): string => hash("sha256", JSON.stringify(value)).slice(0, 20);

/** A Parquet file of some of a month's rows. It never changes, and its name says all that is known of it. */
export interface Piece {
  file: string;
  month: string;
  /** Tells which rows it holds. It has no dot. */
  key: string;
  /** It holds a letter that MySQL and DuckDB put into lower case differently. */
  hasOddCase: boolean;
  checksum: number;
}

/** Raise it when what a piece holds changes. Folders of another format are then removed as unknown. */
const FORMAT = 2;
const PIECE_NAME = /^([^.]+)\.([^.]+)\.(plain|odd)\.(\d+)\.parquet$/;

export const namesIn = (folder: string): string[] => {
  try {
    return readdirSync(folder);
  } catch {
    // Anybody may delete the cache at any time.
    return [];
  }
};

export const bytesOf = (files: Array<Pick<Piece, "file">>): number =>
  files.reduce((sum, { file }) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);

async function checksumOf(file: string): Promise<number> {
  let sum = 0;
  for await (const bytes of createReadStream(file, { highWaterMark: 1 << 20 })) sum = crc32(bytes, sum);
  return sum;
}

function stampOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats && `${stats.ino}:${stats.size}:${stats.ctimeMs}`;
}

/** One dataset's pieces. Any process may add or remove one, so the folder's listing is the only index. */
export class PieceFolder {
  readonly path: string;
  private readonly checks = new Map<string, { stamp: string; isIntact: Promise<boolean> }>();

  constructor(folders: StoreFolders, dataset: string) {
    this.path = path.join(cacheFolder(folders), digest([FORMAT, dataset]));
  }

  list(): Piece[] {
    const pieces = namesIn(this.path).flatMap((name) => {
      const [, month, key, letters, checksum] = PIECE_NAME.exec(name) ?? [];
      if (!month || !key) return [];
      return {
        file: path.join(this.path, name),
        month,
        key,
        hasOddCase: letters === "odd",
        checksum: Number(checksum),
      };
    });
    if (this.checks.size > 2 * pieces.length)
      for (const file of this.checks.keys()) if (!existsSync(file)) this.checks.delete(file);
    return pieces;
  }

  /** Moves a finished file in. */
  async add(draft: string, { month, key, hasOddCase }: Omit<Piece, "file" | "checksum">): Promise<Piece> {
    const checksum = await checksumOf(draft);
    const file = path.join(this.path, `${month}.${key}.${hasOddCase ? "odd" : "plain"}.${checksum}.parquet`);
    await mkdir(this.path, { recursive: true, mode: 0o700 });
    await rename(draft, file);
    return { file, month, key, hasOddCase, checksum };
  }

  /** DuckDB would read most damage as other values, so a file is checked before its first use and after any change. */
  async areIntact(pieces: Piece[]): Promise<boolean> {
    const results = pieces.map(async ({ file, checksum }) => {
      const stamp = stampOf(file);
      if (stamp === undefined) return false;
      if (this.checks.get(file)?.stamp !== stamp) {
        const found = checksumOf(file).catch(() => undefined);
        this.checks.set(file, { stamp, isIntact: found.then((sum) => sum === checksum) });
      }
      if (await this.checks.get(file)!.isIntact) return true;
      rmSync(file, { force: true, recursive: true });
      return false;
    });
    return (await Promise.all(results)).every(Boolean);
  }
}
