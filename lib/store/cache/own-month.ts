import { rm } from "node:fs/promises";
import { sql } from "kysely";
import type { BucketCounts } from "@/lib/core/dataset/layout";
import { rowsChanged } from "@/lib/core/query/errors";
import { bucketRange, type KeyRange } from "@/lib/core/query/key-range";
import { sumBuckets, totalOf } from "../buckets";
import type { Sql } from "../dialects/dialect";
import type { Snapshot } from "../query/own-shards";
import { readState } from "../query/snapshot";
import { copyRows, type Workplace, writeParquet } from "./copy-rows";
import { baseOf, type Step } from "./history";
import { bytesOf, type Piece, type PieceFolder } from "./piece-folder";
import { copiedColumns, fromParts, type Part } from "./source";

/** The rows of one query to MySQL. Between two, the cache gives way to imports. */
const BATCH_ROWS = 50_000;
/** Each piece adds to every query. */
const MAX_PIECES = 4;
/** Parquet makes a row about this many times smaller. */
const COMPRESSION = 8;

/** A piece that brings a month from the version before step `from` to the version before step `to`. */
export interface Link extends Piece, Part {
  from: number;
  to: number;
}

const replacedIn = (steps: Step[]): number[] => [...new Set(steps.flatMap((step) => step.replacedIn))];

/**
 * One month of own shards at one snapshot, and its pieces. The first piece holds the whole month as it once was. Each
 * later one holds the rows of some more imports, and all the rows of the buckets in which those replaced any.
 */
export class OwnMonth {
  readonly links: Link[] = [];

  constructor(
    private readonly snapshot: Snapshot,
    readonly month: string,
    private readonly steps: Step[],
    private readonly folder: PieceFolder,
    pieces: Piece[],
  ) {
    if (this.isBeingRewritten) return;
    // A followed file makes thousands of steps, of which only a few begin or end a piece.
    const named = new Set(pieces.flatMap((piece) => (piece.month === month ? piece.key.split("-") : [])));
    const positions = new Map([["start", 0]]);
    for (const [index, { version }] of steps.entries()) if (named.has(version)) positions.set(version, index + 1);
    const usable = pieces.flatMap((piece) => {
      const [from, to] = piece.key.split("-").map((version) => positions.get(version));
      return piece.month === month && from !== undefined && to !== undefined ? { ...piece, from, to } : [];
    });
    for (const link of usable.sort((a, b) => a.from - b.from || b.to - a.to))
      if (link.from === this.covered && link.to > link.from) this.links.push(link);
  }

  get isBeingRewritten(): boolean {
    return baseOf(this.snapshot.state, this.month) === undefined;
  }

  get isComplete(): boolean {
    return this.links.length > 0 && this.covered === this.steps.length;
  }

  get hasManyPieces(): boolean {
    return this.links.length > MAX_PIECES;
  }

  /** As many as `fetch` would copy. */
  get missingRows(): number {
    return this.isComplete ? 0 : totalOf(this.missing());
  }

  /** The pieces as they are read once the month is complete. */
  get parts(): Link[] {
    return this.links.map((link) => ({ ...link, outdated: replacedIn(this.steps.slice(link.to)) }));
  }

  /** Adds a piece with all that the month lacks. */
  async fetch(place: Workplace): Promise<void> {
    const { snapshot, month, covered } = this;
    const missing = this.missing();
    const columns = copiedColumns(snapshot, month);
    const original = { server: snapshot.store, columns, tables: this.queriesFor(missing) };
    // A table or a column that has gone meanwhile fails the query.
    const copy = await copyRows(place, original).catch(async (error: unknown) => {
      await this.assertUnchanged(place.signal);
      throw error;
    });
    try {
      await this.assertUnchanged(place.signal);
      if (copy.rows !== totalOf(missing)) throw new Error(`${month} has ${copy.rows} of ${totalOf(missing)} rows.`);
      await this.link(copy, covered);
    } finally {
      await rm(copy.file, { force: true });
    }
  }

  /** Joins the last pieces of a complete month, if there are many. A large one is left until the rest reach half its size. */
  async merge(place: Workplace): Promise<void> {
    const { parts } = this;
    if (!this.hasManyPieces) return;
    const start = parts.findIndex((part, index) => bytesOf([part]) <= 2 * bytesOf(parts.slice(index + 1)));
    const merged = parts.slice(start < 0 ? MAX_PIECES - 1 : Math.min(start, MAX_PIECES - 1));
    const rowBytes = (COMPRESSION * bytesOf(parts)) / totalOf(this.buckets);
    const { file } = await writeParquet(place, fromParts(merged), rowBytes);
    await this.link({ file, hasOddCase: merged.some((part) => part.hasOddCase) }, merged[0]!.from);
  }

  /** Rows are deleted or rewritten only after the epoch or the month's mark has changed. */
  private async assertUnchanged(signal: AbortSignal): Promise<void> {
    const { snapshot, month } = this;
    const state = await snapshot.store.read(signal, (session) => readState(session, snapshot.name));
    if (state?.epoch !== snapshot.epoch || baseOf(state, month) !== baseOf(snapshot.state, month))
      throw rowsChanged(snapshot.name);
  }

  private get covered(): number {
    return this.links.at(-1)?.to ?? 0;
  }

  private get buckets(): BucketCounts {
    return this.snapshot.shards.find(({ month }) => month === this.month)!.buckets;
  }

  private async link({ file, hasOddCase }: Pick<Piece, "file" | "hasOddCase">, from: number): Promise<void> {
    const { steps, month, links } = this;
    const key = `${steps[from - 1]?.version ?? "start"}-${steps.at(-1)!.version}`;
    const piece = await this.folder.add(file, { month, key, hasOddCase });
    links.splice(links.findLastIndex(({ to }) => to <= from) + 1, Infinity, { ...piece, from, to: steps.length });
  }

  private missing(): BucketCounts {
    if (this.covered === 0) return this.buckets;
    const steps = this.steps.slice(this.covered);
    const whole = new Set(replacedIn(steps));
    const added = steps.map((step) => step.added.filter(([bucket]) => !whole.has(bucket)));
    return sumBuckets([...added, this.buckets.filter(([bucket]) => whole.has(bucket))]);
  }

  private queriesFor(missing: BucketCounts): Sql[] {
    const { snapshot, month, covered } = this;
    const steps = this.steps.slice(covered);
    const whole = new Set(replacedIn(steps));
    const isWhole = (bucket: number): boolean => covered === 0 || whole.has(bucket);
    const ofNewImports = sql`AND _import IN (${sql.raw(steps.map(({ importId }) => importId).join())})`;
    const kinds = [
      { buckets: missing.filter(([bucket]) => isWhole(bucket)), condition: sql`` },
      { buckets: missing.filter(([bucket]) => !isWhole(bucket)), condition: ofNewImports },
    ];
    return kinds.flatMap(({ buckets, condition }) =>
      this.batchesOf(buckets).flatMap((ranges) =>
        snapshot.tables({ snapshot, month, ranges, filter: null }).map((table) => sql`${table} ${condition}`),
      ),
    );
  }

  /** Exactly these buckets, as ranges, in batches that each make MySQL read about `BATCH_ROWS`. */
  private batchesOf(wanted: BucketCounts): KeyRange[][] {
    const chosen = new Set(wanted.map(([bucket]) => bucket));
    const batches: Array<Array<[number, number]>> = [];
    let [rows, follows] = [Infinity, false];
    for (const [bucket, count] of this.buckets) {
      if (chosen.has(bucket)) {
        if (rows >= BATCH_ROWS) [rows, follows] = [(batches.push([]), 0), false];
        const runs = batches.at(-1)!;
        if (follows) runs.at(-1)![1] = bucket;
        else runs.push([bucket, bucket]);
        rows += count;
      }
      follows = chosen.has(bucket);
    }
    return batches.map((runs) => runs.map(([first, last]) => bucketRange(this.snapshot.layout, first, last)));
  }
}
