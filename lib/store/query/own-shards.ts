import { sql } from "kysely";
import { BUCKET_ROWS, type Layout, rowBucket } from "@/lib/core/dataset/layout";
import type { Field } from "@/lib/core/query/fields";
import { type DatasetState, shardTable } from "../dataset-state";
import type { Sql } from "../dialects/dialect";
import { indexHint } from "../schema/column-index";
import { shardColumns } from "../schema/shard-spec";
import { columnValue } from "../schema/view";
import type { Store } from "../store";
import { allOf, anyOf, filterSql, keyColumns, rangeSql, slotSql } from "./conditions";
import { findByValue } from "./find-by-value";
import type { RowSource, Scan, ShardCounts } from "./row-source";

export interface OwnShard extends ShardCounts {
  table: string;
}

/** A dataset at one publish number. Queries that use `visible` see the same rows until an undo or the like raises the epoch. */
export interface Snapshot extends RowSource {
  /** As it is now; `state.publishNo` is the newest publish number. */
  state: DatasetState;
  shards: OwnShard[];
  visible: Sql<boolean>;
}

export const isOwnShards = (source: RowSource): source is Snapshot => "state" in source;

function fromShard(snapshot: Snapshot, { filter, month, ranges }: Scan): Sql {
  const { dialect } = snapshot.store;
  // No row between two ranges matches, and only an ordered table gains by leaving those rows out.
  const read = dialect.hasClusteredIndex ? ranges : [{ from: ranges[0]?.from, to: ranges.at(-1)?.to }];
  const table = sql.id(shardTable(snapshot.name, month));
  const columns = {
    value: (field: Field) => snapshot.value(field),
    indexHint: (field: Field, start: string) => indexHint(snapshot.state, field, start),
  };
  const matches = filter ? [filterSql(dialect, columns, filter)] : [];
  const held = [anyOf(read.map((range) => rangeSql(snapshot.layout, range))), snapshot.visible];
  const inPasses = dialect.query.inPasses?.(snapshot, { table, held, matches });
  return inPasses ?? sql`FROM ${table} WHERE ${allOf([...matches, ...held])}`;
}

/** The tables that Millrace made for a dataset, one for each month, as a source of rows. */
export function ownShards(
  store: Store,
  state: DatasetState & { layout: Layout },
  { publishNo, shards, visible }: { publishNo: number; shards: OwnShard[]; visible: Sql<boolean> },
): Snapshot {
  const { dialect } = store;
  const { layout, name, epoch } = state;
  const shardOf = (month: string): ShardCounts => shards.find((shard) => shard.month === month)!;
  const snapshot: Snapshot = {
    store,
    state,
    name,
    layout,
    publishNo,
    epoch,
    scope: `${state.id}:${epoch}`,
    version: publishNo,
    shards,
    total: shards.reduce((sum, shard) => sum + shard.rows, 0),
    visible,
    tables: (scan) => [fromShard(snapshot, scan)],
    order: keyColumns(layout),
    value(field) {
      const column = layout.columns.find((each) => each.name === field.name);
      return column ? columnValue(dialect, column, state.shards.loose) : sql.id(field.name);
    },
    slot: (seconds) =>
      layout.time === null
        ? sql`_import * ${sql.lit(rowBucket(1, 0))} + FLOOR(_row / ${sql.raw(`${BUCKET_ROWS}e0`)})`
        : slotSql(dialect, layout, sql.id(layout.time), seconds),
    // A dataset without a key only gains rows, so a shard's row count is a version that outlasts imports into other months.
    segments: (scan) => [
      { scan, name: scan.month, version: layout.key.length > 0 ? publishNo : shardOf(scan.month).rows },
    ],
    async lengthBounds(session, month) {
      const texts = shardColumns(dialect, layout, state.shards.longText).filter(
        (_, index) => layout.columns[index]!.type === "text",
      );
      const bounds = texts.length > 0 ? await dialect.query.lengthBounds(session, shardTable(name, month), texts) : [];
      return new Map(texts.map((text, index) => [text.name, bounds[index]!]));
    },
    findByValue: (session, shard, search) => findByValue(session, snapshot, shard, search),
    holds: (signal) =>
      store.read(signal, async ({ db }) => {
        const query = db.selectFrom("millrace_datasets").select("epoch").where("id", "=", state.id);
        return (await query.executeTakeFirst())?.epoch === epoch;
      }),
  };
  return snapshot;
}
