import { sql } from "kysely";
import type { BucketCounts, Layout } from "@/lib/core/dataset/layout";
import { bucketRange } from "@/lib/core/query/key-range";
import { byMonth, sumBuckets, totalOf } from "../buckets";
import { type DatasetState, keyTable, shardTable } from "../dataset-state";
import type { KeyBatch, Sql } from "../dialects/dialect";
import { readCounts } from "../loads/counts";
import { rangeSql } from "../query/conditions";
import type { Session } from "../store";

/** Searching the key table for one entry costs about as much as reading past this many. */
const ENTRIES_PER_SEARCH = 5;
const SAMPLED_KEYS = 200;
/** A search that finds nothing is cheap, so a sweep gains only if about this share of the keys exists. */
const MIN_EXISTING_SHARE = 1 / 3;

export interface Swept {
  /** How many existing rows the batch replaces. */
  updated: number;
  /** The imports that they came from. */
  imports: number[];
  /** The buckets whose rows are flagged already. */
  flagged: BucketCounts;
  /** What follows FROM to select the entries of the other replaced rows. Absent if there are none. */
  unflagged?: Sql;
}

/** The runs of neighbouring `published` buckets of which every row is among the `losers`. */
function wholeRuns(published: BucketCounts, losers: BucketCounts): BucketCounts[] {
  const losing = new Map(losers);
  const runs: BucketCounts[] = [[]];
  for (const [bucket, rows] of published) {
    if (losing.get(bucket) === rows) runs.at(-1)!.push([bucket, rows]);
    else if (runs.at(-1)!.length > 0) runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/**
 * Replaces all existing rows that have one of a batch's keys, by reading ranges in order. Where a file brings much of
 * a range again, that takes half the time of searching the indexes for each key and each row.
 */
export class Sweep {
  private readonly keys: Sql;

  constructor(
    private readonly session: Session,
    private readonly dataset: Pick<DatasetState, "id" | "name">,
    private readonly layout: Layout,
    private readonly importId: number,
    private readonly inBatch: KeyBatch,
  ) {
    this.keys = sql.id(keyTable(dataset.id));
  }

  private get ownEntries(): Sql {
    return sql`${this.keys} ${this.session.dialect.throughIndex("by_import")}
      WHERE _import = ${this.importId} AND ${this.inBatch(sql`_key`)}`;
  }

  private get allEntries(): Sql {
    return sql`${this.keys} ${this.session.dialect.throughIndex("PRIMARY")} WHERE ${this.inBatch(sql`_key`)}`;
  }

  async pays(): Promise<boolean> {
    return this.session.dialect.hasClusteredIndex && (await this.replacesMany()) && this.isDense();
  }

  async run(): Promise<Swept> {
    const { session, importId } = this;
    const updated = await this.flagEntries();
    if (updated === 0) return { updated, imports: [], flagged: [] };
    const replaced = sql`${this.allEntries} AND _replaced_by = ${importId} AND _import <> ${importId}`;
    const groups = await session.rows<{ _import: unknown; _bucket: string; n: string }>(
      sql`SELECT _import, _bucket, COUNT(*) AS n FROM ${replaced} GROUP BY _bucket, _import`,
    );
    const imports = [...new Set(groups.map((group) => Number(group._import)))];
    const losers = sumBuckets([groups.map(({ _bucket, n }) => [Number(_bucket), Number(n)])]);
    const flagged = await this.flagWholeBuckets(losers, imports);
    if (flagged.length === losers.length) return { updated, imports, flagged };
    const elsewhere = sql`AND _bucket NOT IN (${sql.join(flagged.map(([bucket]) => bucket))})`;
    return { updated, imports, flagged, unflagged: flagged.length > 0 ? sql`${replaced} ${elsewhere}` : replaced };
  }

  private async replacesMany(): Promise<boolean> {
    const { session } = this;
    const [sample] = await session.rows<{ share: unknown }>(sql`
      SELECT COUNT(o._key) / COUNT(*) AS share
      FROM (SELECT _key FROM ${this.ownEntries} LIMIT ${sql.lit(SAMPLED_KEYS)}) n
      LEFT JOIN ${this.keys} o ${session.dialect.throughIndex("PRIMARY")}
        ON o._key = n._key AND o._import <> ${this.importId} AND o._replaced_by = 0`);
    return Number(sample!.share) >= MIN_EXISTING_SHARE;
  }

  /** Whether the file has enough of the entries in the batch's range of keys. */
  private async isDense(): Promise<boolean> {
    const { session } = this;
    const [own] = await session.rows<{ n: string }>(sql`SELECT COUNT(*) AS n FROM ${this.ownEntries}`);
    const most = sql.lit(Number(own!.n) * ENTRIES_PER_SEARCH);
    return (await session.rows(sql`SELECT 1 FROM ${this.allEntries} LIMIT 1 OFFSET ${most}`)).length === 0;
  }

  private flagEntries(): Promise<number> {
    const { session, importId } = this;
    return session.run(
      session.dialect.updateJoined({
        table: keyTable(this.dataset.id),
        targetFirst: true,
        from: [sql`(SELECT DISTINCT _key FROM ${this.ownEntries}) n`],
        where: sql`${this.inBatch(sql`t._key`)} AND t._import <> ${importId} AND t._replaced_by = 0 AND n._key = t._key`,
        set: [["_replaced_by", sql.lit(importId)]],
      }),
    );
  }

  /** A bucket with as many losers as published rows loses them all, so its rows need not be named one by one. */
  private async flagWholeBuckets(losers: BucketCounts, imports: number[]): Promise<BucketCounts> {
    const { session, dataset, layout, importId } = this;
    const months = byMonth(layout, losers);
    const flagged: BucketCounts = [];
    for (const [month, published] of await readCounts(session, dataset.id, [...months.keys()])) {
      for (const run of wholeRuns(published, months.get(month)!)) {
        // Naming the imports spares the hidden rows of this one, and of any that is kept for the undo of a swap.
        const rows = await session.run(sql`
          UPDATE ${sql.id(shardTable(dataset.name, month))} SET _replaced_by = ${importId}
          WHERE ${rangeSql(layout, bucketRange(layout, run[0]![0], run.at(-1)![0]))}
            AND _import IN (${sql.join(imports)}) AND _replaced_by = 0`);
        if (rows > totalOf(run)) throw new Error(`The shard of ${month} holds rows that its counts lack.`);
        for (const bucket of run) flagged.push(bucket);
      }
    }
    return flagged;
  }
}
