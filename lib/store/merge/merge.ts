import { sql } from "kysely";
import { type BucketCounts, type Layout, monthOfBucket } from "@/lib/core/dataset/layout";
import { byMonth, sumBuckets } from "../buckets";
import { keyTable, shardTable } from "../dataset-state";
import type { KeyBatch, Sql } from "../dialects/dialect";
import { chunkOfBatch, type MergeReceipt, writeReceipt } from "../loads/receipts";
import { tableColumns } from "../schema/bookkeeping";
import { keyEntryColumns } from "../schema/shard-spec";
import type { Session } from "../store";
import type { Writer } from "../writer";
import { Sweep, type Swept } from "./sweep";

/** How a loaded file's rows are merged by key, with each other and with the existing rows. */
export interface KeyMerge {
  importId: number;
  layout: Layout;
  policy: "replace" | "skip";
  /** Columns that the file lacks: a row that replaces another takes them over. */
  inherited: string[];
  /** False for a dataset's first import. */
  hasExistingRows: boolean;
  /** The import that this one is swapped for. The merge goes as if it were gone. */
  replaces?: number;
  /** For a replay, the rank of the import that first read these records. */
  rank?: number;
}

interface Comparison extends Omit<Swept, "unflagged"> {
  /** How many of the file's rows lose to an existing one. */
  lost: number;
}

const ENTRY = ["_import", "_row", "_bucket", "_time", "_key"];
const entryColumns = sql.join(ENTRY.map((column) => sql.id(column)));
const entryOf = (alias: string): Sql => sql.join(ENTRY.map((column) => sql.id(alias, column)));

/** One batch of keys, in one transaction. The rows that lose are listed in a temporary table, then flagged as replaced. */
class BatchMerge {
  private readonly keys: Sql;
  private readonly losers: Sql;

  constructor(
    private readonly writer: Writer,
    private readonly merge: KeyMerge,
    private readonly inBatch: KeyBatch,
  ) {
    this.keys = sql.id(keyTable(writer.state.id));
    this.losers = sql.id(this.loserTable);
  }

  /** A connection keeps its temporary tables, so the name tells the two shapes apart. */
  private get loserTable(): string {
    return `millrace_losers_${this.timeType.slice(0, 5).toLowerCase()}`;
  }

  private get timeType(): string {
    return keyEntryColumns(this.writer.dialect, this.merge.layout).find(({ name }) => name === "_time")!.type;
  }

  preparation(): Sql[] {
    const { dialect } = this.writer;
    // `other_import` is null when a row lost to one of its own file. The winner is noted only if it inherits columns.
    const own = {
      replaced_by: "INTEGER",
      other_import: "INTEGER",
      winner_row: "BIGINT",
      winner_bucket: "BIGINT",
      winner_time: this.timeType,
    };
    const columns = [...keyEntryColumns(dialect, this.merge.layout), ...tableColumns(own)];
    return [
      // With sql_require_primary_key, MySQL refuses even a temporary table that has none.
      ...dialect.createTable({
        name: this.loserTable,
        columns,
        primaryKey: ["_key", "_import", "_row"],
        temporary: true,
      }),
      sql`TRUNCATE TABLE ${this.losers}`,
    ];
  }

  async run(session: Session): Promise<MergeReceipt> {
    const repeated = await this.findLosersInFile(session);
    if (repeated) await this.flagEntries(session, sql`v.other_import IS NULL`);
    const { updated, lost, imports, flagged } = await this.compareWithExisting(session, repeated > 0);
    const duplicates = repeated + lost;
    if (updated + duplicates === 0) return { updated, duplicates, removed: [], dependsOn: [] };
    if (updated && this.merge.inherited.length) await this.inherit(session);
    const counted = await session.rows<{ _bucket: string; n: string }>(
      sql`SELECT _bucket, COUNT(*) AS n FROM ${this.losers} GROUP BY _bucket ORDER BY _bucket`,
    );
    const listed: BucketCounts = counted.map((row) => [Number(row._bucket), Number(row.n)]);
    await this.flagRows(session, listed);
    return { updated, duplicates, removed: sumBuckets([listed, flagged]), dependsOn: imports };
  }

  /** Flags the entries that lose between the file and the existing rows, and lists those whose rows are not flagged yet. */
  private async compareWithExisting(session: Session, hasLosers: boolean): Promise<Comparison> {
    const { importId, layout, policy, inherited, hasExistingRows, rank, replaces } = this.merge;
    const nothing = { updated: 0, lost: 0, imports: [], flagged: [] };
    if (!hasExistingRows) return nothing;
    const onlyReplaces = policy === "replace" && rank === undefined && !replaces && inherited.length === 0;
    const sweep = new Sweep(session, this.writer.state, layout, importId, this.inBatch);
    if (onlyReplaces && (await sweep.pays())) {
      const { unflagged, ...swept } = await sweep.run();
      if (unflagged)
        await session.run(sql`INSERT INTO ${this.losers} (${entryColumns}, replaced_by, other_import)
          SELECT ${entryColumns}, _replaced_by, _import FROM ${unflagged}`);
      return { ...swept, lost: 0 };
    }
    const { updated, lost } = await this.findLosersAmongExisting(session, hasLosers);
    if (updated + lost === 0) return nothing;
    await this.flagEntries(session, sql`v.other_import IS NOT NULL`);
    const others = await session.rows<{ other_import: number }>(
      sql`SELECT DISTINCT other_import FROM ${this.losers} WHERE other_import IS NOT NULL`,
    );
    return { updated, lost, imports: others.map((row) => row.other_import), flagged: [] };
  }

  private findLosersInFile(session: Session): Promise<number> {
    const { importId, policy } = this.merge;
    const { orderedJoin, throughIndex } = session.dialect;
    return session.run(sql`
      INSERT INTO ${this.losers} (${entryColumns}, replaced_by)
      SELECT ${entryOf("n")}, n._import FROM (
        SELECT _key, ${policy === "replace" ? sql`MAX(_row)` : sql`MIN(_row)`} AS best FROM ${this.keys} ${throughIndex("by_import")}
        WHERE _import = ${importId} AND ${this.inBatch(sql`_key`)} GROUP BY _key HAVING COUNT(*) > 1
      ) repeated ${orderedJoin} ${this.keys} n ${throughIndex("PRIMARY")} ON n._key = repeated._key
      WHERE n._import = ${importId} AND n._row <> repeated.best`);
  }

  private async findLosersAmongExisting(
    session: Session,
    hasLosers: boolean,
  ): Promise<{ updated: number; lost: number }> {
    const { importId, policy, inherited, rank, replaces = 0 } = this.merge;
    const { orderedJoin, throughIndex } = session.dialect;
    // The file's entries are asked for no more than is needed, so that their index alone can often answer.
    const stillIn = hasLosers ? sql`AND n._replaced_by = 0` : sql``;
    const winner = inherited.length > 0 ? sql`n._row, n._bucket, n._time` : sql`NULL, NULL, NULL`;
    const addLosers = (loser: Sql, condition: Sql): Promise<number> =>
      session.run(sql`
        INSERT INTO ${this.losers} SELECT ${loser}
        FROM ${this.keys} n ${throughIndex("by_import")}
        ${orderedJoin} ${this.keys} o ${throughIndex("PRIMARY")} ON o._key = n._key
        WHERE n._import = ${importId} AND ${this.inBatch(sql`n._key`)} ${stillIn}
          AND o._import NOT IN (${importId}, ${replaces}) AND o._replaced_by IN (0, ${replaces}) AND ${condition}`);
    // A row that the swapped import had replaced must stay hidden on both sides of the swap. A negative number does that.
    const replacedBy = sql`CASE WHEN o._replaced_by = 0 THEN ${sql.lit(importId)} ELSE ${sql.lit(-importId)} END`;
    const beaten = sql`${entryOf("o")}, ${replacedBy}, o._import, ${winner}`;
    const losing = sql`${entryOf("n")}, n._import, o._import, NULL, NULL, NULL`;
    if (policy === "skip") return { updated: 0, lost: await addLosers(losing, sql`TRUE`) };
    if (rank === undefined) return { updated: await addLosers(beaten, sql`TRUE`), lost: 0 };
    const existingRank = sql`(SELECT rank_no FROM millrace_loads l WHERE l.id = o._import)`;
    const existingIsLater = sql`(${existingRank} > ${rank} OR (${existingRank} = ${rank} AND o._row > n._row))`;
    return {
      updated: await addLosers(beaten, sql`NOT ${existingIsLater}`),
      lost: await addLosers(losing, existingIsLater),
    };
  }

  private async flagEntries(session: Session, which: Sql): Promise<void> {
    await session.run(
      session.dialect.updateJoined({
        table: keyTable(this.writer.state.id),
        from: [sql`${this.losers} v`],
        where: sql`${which} AND t._key = v._key AND t._import = v._import AND t._row = v._row`,
        set: [["_replaced_by", sql`v.replaced_by`]],
      }),
    );
  }

  private isRow(alias: string, time: Sql, importId: Sql, row: Sql): Sql {
    const { layout } = this.merge;
    const sameTime = layout.time === null ? sql`` : sql`${sql.id(alias, layout.time)} = ${time} AND`;
    return sql`${sameTime} ${sql.id(alias, "_import")} = ${importId} AND ${sql.id(alias, "_row")} = ${row}`;
  }

  private async flagRows(session: Session, removed: BucketCounts): Promise<void> {
    for (const [month, counts] of byMonth(this.merge.layout, removed)) {
      await session.run(
        session.dialect.updateJoined({
          table: shardTable(this.writer.state.name, month),
          from: [sql`${this.losers} v`],
          where: sql`v._bucket BETWEEN ${counts[0]![0]} AND ${counts.at(-1)![0]}
            AND ${this.isRow("t", sql`v._time`, sql`v._import`, sql`v._row`)}`,
          set: [["_replaced_by", sql`v.replaced_by`]],
        }),
      );
    }
  }

  private async inherit(session: Session): Promise<void> {
    const { importId, layout, inherited } = this.merge;
    const pairs = await session.rows<{ _bucket: string; winner_bucket: string }>(
      sql`SELECT DISTINCT _bucket, winner_bucket FROM ${this.losers} WHERE winner_row IS NOT NULL`,
    );
    const tableOf = (bucket: string): string =>
      shardTable(this.writer.state.name, monthOfBucket(layout, Number(bucket)));
    const moves = new Map<string, { from: string; to: string; first: number; last: number }>();
    for (const pair of pairs) {
      const [from, to, bucket] = [tableOf(pair._bucket), tableOf(pair.winner_bucket), Number(pair._bucket)];
      const { first = bucket, last = bucket } = moves.get(from + to) ?? {};
      moves.set(from + to, { from, to, first: Math.min(first, bucket), last: Math.max(last, bucket) });
    }
    for (const { from, to, first, last } of moves.values()) {
      await session.run(
        session.dialect.updateJoined({
          table: to,
          from: [sql`${this.losers} v`, sql`${sql.id(from)} o`],
          where: sql`v._bucket BETWEEN ${first} AND ${last} AND ${this.isRow("o", sql`v._time`, sql`v._import`, sql`v._row`)}
            AND ${this.isRow("t", sql`v.winner_time`, sql.lit(importId), sql`v.winner_row`)}`,
          set: inherited.map((column) => [column, sql.id("o", column)]),
        }),
      );
    }
  }
}

/** Flags the rows that lose among one batch of the file's keys as replaced. That counts once the import is published. */
export function mergeBatch(writer: Writer, merge: KeyMerge, batch: number, inBatch: KeyBatch): Promise<MergeReceipt> {
  const batchMerge = new BatchMerge(writer, merge, inBatch);
  return writer.transaction(async (session) => {
    const receipt = await batchMerge.run(session);
    await writeReceipt(session, merge.importId, chunkOfBatch(batch), receipt);
    return receipt;
  }, batchMerge.preparation());
}
