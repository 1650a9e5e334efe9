import { sql } from "kysely";
import { MAX_RECORD_BYTES } from "@/lib/core/limits";
import type { Value } from "@/lib/core/values/print";
import { FORMULA_STARTS, NEEDS_QUOTES } from "@/lib/formats/write-lines";
import { aliased, EPOCH_SECONDS, foldedLike } from "../../query/fragments";
import type { Sql } from "../dialect";
import type { QueryDialect, Selected } from "../query-dialect";
import type { DuckdbConnection } from "./connection";
import { narrowSort } from "./narrow-sort";
import { inPasses, withinMemory } from "./passes";

const FEW_ROWS = 20_000;
/** So few rows are returned one by one sooner than a query that joins them is planned. */
const MAX_SINGLE_ROWS = 200;

const asJson = (values: Sql[]): Sql =>
  sql`to_json([${sql.join(values.map((value) => sql`CAST(${value} AS VARCHAR)`))}])`;

/** DuckDB's driver is slow to return single values, so the query joins all its rows into one. */
function aggregated({ values, from, order, descending }: Selected, combine: (values: Sql[], order: Sql) => Sql): Sql {
  const sorted = order.map((_, index) => sql.raw(`_k${index} ${descending ? "DESC" : "ASC"}`));
  const combined = combine(
    values.map((_, index) => sql.raw(`_v${index}`)),
    sql`ORDER BY ${sql.join(sorted)}`,
  );
  return sql`SELECT ${combined} AS text, COUNT(*) AS size FROM (SELECT ${sql.join([...aliased(values, "_v"), ...aliased(order, "_k")])} ${from})`;
}

export const duckdbQueries: QueryDialect = {
  sortHint: sql``,
  slot: (time, shiftSeconds, seconds) =>
    sql`(epoch_us(${time}) + ${sql.raw(`${EPOCH_SECONDS + shiftSeconds}000000`)}) // ${sql.lit(seconds * 1e6)}`,
  like: foldedLike,
  byteLength: (text) => sql`strlen(${text})`,
  // LEFT decodes every text, which takes as long as the rest of a sort.
  head: (text, characters) =>
    sql`CASE WHEN strlen(${text}) > ${sql.lit(characters)} THEN LEFT(${text}, ${sql.lit(characters)}) ELSE ${text} END`,
  sha256: (text) => sql`sha256(${text})`,
  orderedRows({ rows, orderBy, limit, among = Infinity }) {
    // Without a limit, the aggregate that joins the rows is the only sort that is needed.
    if (!limit) return rows;
    // Left alone, DuckDB picks the keys first and then scans again for the rows, which pays only among many.
    const source =
      among <= FEW_ROWS ? sql`FROM (WITH _few AS MATERIALIZED (SELECT * ${rows}) SELECT * FROM _few)` : rows;
    return sql`${source} ${orderBy} ${limit}`;
  },
  everyNthRow: (order, step) =>
    sql`QUALIFY (row_number() OVER (ORDER BY ${sql.join(order)}) - 1) % ${sql.lit(step)} = 0`,
  narrowSort,
  withinMemory,
  inPasses,
  async readCounts(session, query) {
    const all = sql`string_agg(concat('[', _part, ',', _slot, ',', _size, ']'), ',')`;
    const [row] = await session.rows(sql<{ text: string | null }>`SELECT ${all} AS text FROM (${query})`);
    const counts: Array<[number, number, number]> = JSON.parse(`[${row!.text ?? ""}]`);
    return counts;
  },
  async readValues(session, selected) {
    const { values, from, limit = Infinity } = selected;
    const query =
      limit <= MAX_SINGLE_ROWS
        ? sql`SELECT ${asJson(values)} AS text ${from}`
        : aggregated(selected, (each, order) => sql`string_agg(${asJson(each)}, ',' ${order})`);
    const texts = await session.rows(query as Sql<{ text: string | null }>);
    // The query above fixes the shape, and checking each value would slow every page.
    const rows: Value[][] = JSON.parse(`[${texts.map(({ text }) => text).join()}]`);
    return rows;
  },
  mayNeedEscaping(text) {
    // unicode() gives -1 for an empty text.
    const starts = [-1, ...[...`${FORMULA_STARTS} `].map((character) => character.codePointAt(0)!)];
    const holds = [...',"\n\r\t'].map((character) => sql`contains(${text}, ${sql.lit(character)})`);
    return sql`unicode(${text}) IN (${sql.raw(starts.join())}) OR suffix(${text}, ' ') OR ${sql.join(holds, sql` OR `)}`;
  },
  // Each batch of an export is planned anew, and one pattern is planned much sooner than a test for each character.
  needsQuotes: (text) => sql`regexp_matches(${text}, ${sql.lit(NEEDS_QUOTES.source)})`,
  jsonText: (text) => sql`CAST(to_json(${text}) AS VARCHAR)`,
  isoTime: (time) => sql`CASE WHEN epoch_us(${time}) % 1000000 = 0 THEN strftime(${time}, '%Y-%m-%dT%H:%M:%S')
    WHEN epoch_us(${time}) % 1000 = 0 THEN strftime(${time}, '%Y-%m-%dT%H:%M:%S.%g')
    ELSE strftime(${time}, '%Y-%m-%dT%H:%M:%S.%f') END`,
  async readLines(session, selected, line) {
    const all = (values: Sql[], order: Sql): Sql => sql`encode(COALESCE(string_agg(${line(values)}, '' ${order}), ''))`;
    const query = aggregated(selected, all).compile(session.db);
    const { native } = session.connection as DuckdbConnection;
    const [text, size] = (await native.runAndReadAll(query.sql, query.parameters as string[])).getRows()[0]!;
    return { bytes: (text as { bytes: Uint8Array }).bytes, rows: Number(size) };
  },
  async lengthBounds(session, table, columns) {
    const bounds = columns.map(({ name }) => sql`CAST(stats(${sql.id(name)}).max_string_length AS BIGINT)`);
    // The statistics are the whole table's. They need one row to come in, which the join gives even if the first is deleted.
    const [row] = await session.rows(
      sql<object>`SELECT ${sql.join(aliased(bounds, "_v"))} FROM (SELECT 1)
        LEFT JOIN (FROM ${sql.id(table)} WHERE rowid = 0) ON TRUE`,
    );
    return Object.values(row!).map((bound) => Number(bound ?? MAX_RECORD_BYTES));
  },
};
