import { rmSync } from "node:fs";
import path from "node:path";
import { isMillraceError } from "@/lib/core/errors";
import { getOrCreate } from "@/lib/core/get-or-create";
import type { StoreFolders } from "../dialects/engine";
import { isOwnShards, type Snapshot } from "../query/own-shards";
import type { RowSource } from "../query/row-source";
import { readSnapshot } from "../query/snapshot";
import { segmentsOf } from "./attached-copies";
import { type ColumnCache, isInDuckdb } from "./column-cache";
import type { Pacing } from "./copy-rows";
import { hasFreeDisk, usedBytes } from "./disk-space";
import type { OwnMonth } from "./own-month";
import { bytesOf, cacheFolder, namesIn, type Piece } from "./piece-folder";

/** A piece that is no longer current stays for longer than a query that reads it may last. */
const GRACE_MS = 150_000;
/** A month whose copy failed is not tried again sooner. */
const RETRY_MS = 600_000;

export interface CacheStatus {
  state: "off" | "unneeded" | "building" | "partial" | "ready";
  bytes: number;
  /** The rows whose pieces are current. */
  rows: number;
  totalRows: number;
}

export interface Round {
  signal: AbortSignal;
  /** The names of all datasets, and which of them are attached. */
  datasets: Array<{ name: string; isAttached: boolean }>;
  pacing?: Pacing;
}

interface Candidate {
  snapshot: Snapshot;
  month: OwnMonth;
}

const keyOf = ({ snapshot, month }: Candidate): string => `${snapshot.name} ${month.month}`;
const needsWork = ({ month }: Candidate): boolean =>
  !month.isBeingRewritten && (!month.isComplete || month.hasManyPieces);

/** The next round may well succeed: the rows changed meanwhile, or the database was away. */
const isTransient = (error: unknown): boolean =>
  isMillraceError(error) &&
  (error.kind === "unavailable" || ["ROWS_CHANGED", "TABLE_CHANGED", "COLUMNS_CHANGING"].includes(error.code));

/** Decides which pieces the cache should have, and makes and removes them. */
export class CacheBuilder {
  graceMs = GRACE_MS;
  private readonly unusedSinceMs = new Map<string, number>();
  private readonly failedAtMs = new Map<string, number>();
  /** Months that were left out. They are copied again only once there is room for what they took then. */
  private readonly neededBytes = new Map<string, number>();
  private readonly folders: StoreFolders;

  constructor(private readonly cache: ColumnCache) {
    this.folders = cache.options.folders;
  }

  /** Differs whenever one of the store's datasets has changed. */
  async readVersions(signal: AbortSignal): Promise<string> {
    const rows = await this.cache.options.store.read(signal, ({ db }) =>
      db.selectFrom("millrace_datasets").select(["id", "version"]).orderBy("id").execute(),
    );
    return JSON.stringify(rows);
  }

  /** Brings own datasets up to date, newest months first, as far as the limit allows, and removes all other pieces. */
  async build({ signal, datasets, pacing }: Round): Promise<void> {
    const { cache } = this;
    const { store, maxBytes, folders } = cache.options;
    const folderOf = (name: string) => cache.of(name).folder;
    const kept = new Set(maxBytes > 0 ? datasets.map(({ name }) => folderOf(name).path) : []);
    for (const name of namesIn(cacheFolder(folders))) {
      const folder = path.join(cacheFolder(folders), name);
      if (!kept.has(folder)) rmSync(folder, { recursive: true, force: true });
    }
    if (maxBytes === 0 || isInDuckdb({ store })) return;

    const own = new Map<string, OwnMonth[]>();
    const all: Candidate[] = [];
    for (const { name } of datasets.filter(({ isAttached }) => !isAttached)) {
      await this.attempt(name, name, signal, async () => {
        const snapshot = await readSnapshot(store, name, { signal });
        // This removes damaged pieces, so that they are made again below.
        await folderOf(name).areIntact(folderOf(name).list());
        const months = snapshot && cache.serves(snapshot) ? await cache.ownMonths(snapshot) : [];
        own.set(name, months);
        all.push(...months.map((month) => ({ snapshot: snapshot!, month })));
      });
    }

    all.sort((a, b) => b.month.month.localeCompare(a.month.month));
    let room = await this.fillRoom(all, { signal, pacing });
    for (const [name, months] of own) {
      const used = new Set(months.flatMap(({ links }) => links.map(({ file }) => file)));
      this.removeUnused(folderOf(name).list(), ({ file }) => used.has(file));
    }
    // Attached tables have the room that own datasets leave.
    const attached = datasets.flatMap(({ name, isAttached }) => (isAttached ? folderOf(name).list() : []));
    for (const piece of attached.sort((a, b) => b.month.localeCompare(a.month)))
      if ((room -= bytesOf([piece])) < 0) rmSync(piece.file, { force: true });
  }

  /** Checks, and if need be copies, one segment of attached tables. Says whether it was the segment's first check, if one was due. */
  async checkAttached(source: RowSource, signal: AbortSignal): Promise<"first" | "repeated" | undefined> {
    const { cache } = this;
    const { attached, folder } = cache.of(source.name);
    const segment = attached.nextDue(source);
    if (!segment) return undefined;
    const kind = attached.hasChecked(segment) ? "repeated" : "first";
    const { month, rows } = source.shards.find((shard) => shard.month === segment.scan.month)!;
    const key = `${source.name} ${month}`;
    const place = await cache.workplace(signal);
    const hasRoom =
      !this.hasFailedLately(key) &&
      hasFreeDisk(this.folders, rows, source) &&
      usedBytes(this.folders) + (this.neededBytes.get(key) ?? 0) < cache.options.maxBytes;
    await attached.check(place, segment, hasRoom).catch((error: unknown) => this.fail(source.name, key, signal, error));
    const pieces = folder.list();
    const bytes = bytesOf(pieces.filter((piece) => piece.month === month));
    if (bytes > 0) this.neededBytes.set(key, bytes);
    this.removeUnused(pieces, (piece) => attached.mayServe(source, piece));
    return kind;
  }

  async statusOf(source: RowSource): Promise<CacheStatus> {
    const { cache } = this;
    const { folder, attached } = cache.of(source.name);
    const pieces = folder.list();
    const sizes = { bytes: bytesOf(pieces), totalRows: source.total };
    if (!cache.serves(source)) {
      const isOff = cache.options.maxBytes === 0 && !isInDuckdb(source);
      return { state: isOff ? "off" : "unneeded", ...sizes, rows: 0 };
    }
    const own = isOwnShards(source) ? await cache.ownMonths(source) : undefined;
    const lacking = source.shards.filter(({ month }, index) =>
      own ? !own[index]!.isComplete : !segmentsOf(source, month).every((segment) => attached.pieceOf(segment, pieces)),
    );
    const rows = lacking.reduce((left, shard) => left - shard.rows, source.total);
    if (lacking.length === 0) return { state: "ready", ...sizes, rows };
    const isStuck = usedBytes(this.folders) + Math.max(0, ...this.neededBytes.values()) > cache.options.maxBytes;
    const isBuilding =
      own &&
      !isStuck &&
      lacking.some(
        ({ month, rows: count }) =>
          !this.hasFailedLately(`${source.name} ${month}`) && hasFreeDisk(this.folders, count, source),
      );
    return { state: isBuilding ? "building" : "partial", ...sizes, rows };
  }

  /** Completes the months in order while they fit, removes the pieces of the others, and returns the room that is left. */
  private async fillRoom(all: Candidate[], { signal, pacing }: Omit<Round, "datasets">): Promise<number> {
    const { cache } = this;
    const updates = new Map<Candidate, Promise<void>>();
    const update = (candidate: Candidate): Promise<void> =>
      getOrCreate(updates, candidate, () => {
        const { snapshot, month } = candidate;
        return this.attempt(snapshot.name, keyOf(candidate), signal, async () => {
          if (!hasFreeDisk(this.folders, month.missingRows, snapshot)) return;
          const place = { ...(await cache.workplace(signal)), ...pacing };
          if (!month.isComplete) await month.fetch(place);
          if (await cache.of(snapshot.name).folder.areIntact(month.links)) await month.merge(place);
        });
      });

    let room = cache.options.maxBytes;
    try {
      for (const [index, candidate] of all.entries()) {
        const [key, { month }, next] = [keyOf(candidate), candidate, all[index + 1]];
        const fits = (this.neededBytes.get(key) ?? 1) <= room;
        const updating = updates.get(candidate) ?? (fits && needsWork(candidate) ? update(candidate) : undefined);
        // One month keeps only one core busy, so the next is begun too, unless it has been left out before.
        const isNextDue = updating && fits && next && needsWork(next) && !this.neededBytes.has(keyOf(next));
        if (isNextDue && hasFreeDisk(this.folders, month.missingRows + next.month.missingRows, next.snapshot))
          update(next).catch(() => {});
        await updating;
        const bytes = bytesOf(month.links);
        if (bytes <= room) {
          room -= bytes;
          if (fits) this.neededBytes.delete(key);
        } else {
          this.neededBytes.set(key, bytes);
          for (const { file } of month.links.splice(0)) rmSync(file, { force: true });
          // Older months would only be copied to be removed.
          room = 0;
        }
        if (!fits) room = 0;
      }
    } finally {
      await Promise.allSettled(updates.values());
    }
    return room;
  }

  private removeUnused(pieces: Piece[], isUsed: (piece: Piece) => boolean): void {
    const nowMs = Date.now();
    for (const piece of pieces) {
      const sinceMs = this.unusedSinceMs.get(piece.file) ?? nowMs;
      this.unusedSinceMs.delete(piece.file);
      if (isUsed(piece)) continue;
      if (nowMs - sinceMs >= this.graceMs) rmSync(piece.file, { force: true });
      else this.unusedSinceMs.set(piece.file, sinceMs);
    }
  }

  private hasFailedLately(key: string): boolean {
    return Date.now() - (this.failedAtMs.get(key) ?? 0) < RETRY_MS;
  }

  private async attempt(dataset: string, key: string, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    if (!this.hasFailedLately(key)) await work().catch((error: unknown) => this.fail(dataset, key, signal, error));
  }

  private fail(dataset: string, key: string, signal: AbortSignal, error: unknown): void {
    signal.throwIfAborted();
    if (isTransient(error)) return;
    this.failedAtMs.set(key, Date.now());
    this.cache.options.onError(error, dataset);
  }
}
