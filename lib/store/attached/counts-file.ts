import { hash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import type { Layout } from "@/lib/core/dataset/layout";
import { layoutSchema } from "@/lib/core/dataset/layout-schema";
import { fromJson } from "@/lib/core/json";
import { totalOf } from "../buckets";
import { savedTableSchema } from "./counted-table";
import type { TableChoice, TableSet } from "./table-set";

const SAVE_MS = 5000;

const savedCountsSchema = z.object({
  /** A digest of the server, pattern, time and zone that were counted. */
  subject: z.string(),
  layout: layoutSchema,
  publishNo: z.number(),
  epoch: z.number(),
  tables: z.array(savedTableSchema),
});
export type SavedCounts = z.output<typeof savedCountsSchema>;

export interface CountsFileOptions {
  /** Tells this server and database from others. It holds no password. */
  address: string;
  /** Where the counts are kept across restarts. */
  file: string;
  onError(error: unknown): void;
}

export interface KnownCounts {
  layout: Layout;
  /** Null until every table has been counted. */
  rows: number | null;
  tables: Array<{ name: string; rows: number }>;
  confirmedAt: string | null;
}

/** The file is a cache. If it is missing, damaged or about other tables, they are counted again. */
function readSavedCounts(file: string, subject: string): SavedCounts | undefined {
  try {
    const saved = fromJson(savedCountsSchema, readFileSync(file, "utf8"));
    return saved.subject === subject ? saved : undefined;
  } catch {
    return undefined;
  }
}

function saveCounts(file: string, saved: SavedCounts): void {
  const draft = `${file}.${randomUUID()}`;
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, JSON.stringify(saved), { mode: 0o600 });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Keeps the counts of a dataset's attached tables across restarts. */
export class CountsFile {
  /** What the file held when this process began. */
  readonly restored: SavedCounts | undefined;
  private readonly subject: string;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly options: CountsFileOptions & TableChoice) {
    const { address, pattern, time, zone, file } = options;
    this.subject = hash("sha256", JSON.stringify([address, { pattern, time, zone }]));
    this.restored = readSavedCounts(file, this.subject);
  }

  /** The set's counts or, until it has been described, those in the file. */
  lastKnown(set: TableSet): KnownCounts | undefined {
    const saved = this.contentOf(set) ?? this.restored;
    if (!saved) return undefined;
    const tables = saved.tables.map(({ name, counts }) => {
      return { name, rows: counts ? totalOf(counts.settled) + totalOf(counts.tail) : 0 };
    });
    const times = saved.tables.flatMap(({ counts }) => counts?.confirmedAtMs ?? []);
    return {
      layout: saved.layout,
      rows: saved.tables.every(({ counts }) => counts) ? tables.reduce((sum, { rows }) => sum + rows, 0) : null,
      tables,
      confirmedAt: times.length > 0 ? new Date(Math.min(...times)).toISOString() : null,
    };
  }

  saveSoon(set: TableSet): void {
    this.timer ??= setTimeout(() => this.flush(set), SAVE_MS).unref();
  }

  /** Saves now what was to be saved soon. */
  flush(set: TableSet): void {
    if (!this.timer) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      saveCounts(this.options.file, this.contentOf(set)!);
    } catch (error) {
      this.options.onError(error);
    }
  }

  private contentOf({ shape, publishNo, epoch, tables }: TableSet): SavedCounts | undefined {
    const saved = tables.map((table) => table.saved);
    return shape && { subject: this.subject, layout: shape.layout, publishNo, epoch, tables: saved };
  }
}
