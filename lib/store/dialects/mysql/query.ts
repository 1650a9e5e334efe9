import { sql } from "kysely";
import { MAX_RECORD_BYTES } from "@/lib/core/limits";
import type { Value } from "@/lib/core/values/print";
import { FORMULA_STARTS } from "@/lib/formats/write-lines";
import { anyOf } from "../../query/conditions";
import { aliased, foldedLike, isAmong } from "../../query/fragments";
import type { Sql } from "../dialect";
import type { QueryDialect } from "../query-dialect";

/** MySQL 8 fails to sort rows that are longer than its buffer, which it fills only as needed. MariaDB ignores the hint. */
const sortHint = sql`/*+ SET_VAR(sort_buffer_size = 128M) */`;
/** Letters that have a form outside ASCII. İ and the Kelvin sign become i and k. */
const FOLDS_BEYOND_ASCII = /[ik]|(?![a-z])\p{Changes_When_Casemapped}/giu;
const STARTS = FORMULA_STARTS.replace("-", "\\-");
/** One pass from the start is four times as fast as a search for each thing that needs escaping. */
const PLAIN = String.raw`^[^${STARTS} ",\n][^",\r\n\t]*+(?<! )\z`;
/** MySQL 8 gives up on a regular expression after some 300,000 steps. */
const MAX_MATCHED_BYTES = 10_000;

export const mysqlQueries: QueryDialect = {
  sortHint,
  slot: (time, shiftSeconds, seconds) =>
    sql`(TO_SECONDS(${time})${shiftSeconds ? sql` + ${sql.lit(shiftSeconds)}` : sql``}) DIV ${sql.lit(seconds)}`,
  like(text, pattern) {
    // Lowering single bytes is twice as fast, and rules out most rows before the exact test.
    const rough = pattern.replace(FOLDS_BEYOND_ASCII, "%");
    const bytes = (value: Sql): Sql => sql`LOWER(CONVERT(CAST(${value} AS BINARY) USING latin1)) COLLATE latin1_bin`;
    if (rough === pattern) return foldedLike(text, pattern, bytes);
    const exact = foldedLike(text, pattern);
    return rough.replaceAll("%", "").length < 2 || rough.split("%").length > 6
      ? exact
      : sql`(${foldedLike(text, rough, bytes)} AND ${exact})`;
  },
  byteLength: (text) => sql`LENGTH(${text})`,
  head: (text, characters) => sql`LEFT(${text}, ${sql.lit(characters)})`,
  sha256: (text) => sql`SHA2(${text}, 256)`,
  orderedRows: ({ rows, orderBy, limit = sql`` }) => sql`${rows} ${orderBy} ${limit}`,
  async readCounts(session, query) {
    const rows = await session.rows(sql<{ _part: string; _slot: string; _size: string }>`${query}`);
    return rows.map((row) => [Number(row._part), Number(row._slot), Number(row._size)]);
  },
  async readValues(session, { values, from }) {
    const query = sql<Record<string, Value>>`SELECT ${sortHint} ${sql.join(aliased(values, "_v"))} ${from}`;
    return (await session.rows(query)).map(Object.values);
  },
  mayNeedEscaping: (text) => sql`LENGTH(${text}) > ${sql.lit(MAX_MATCHED_BYTES)} OR ${text} NOT REGEXP ${PLAIN}`,
  needsQuotes: (text) =>
    anyOf([
      isAmong(sql`LEFT(${text}, 1)`, ["", " ", "\t"]),
      isAmong(sql`RIGHT(${text}, 1)`, [" ", "\t"]),
      ...[...'",\r\n'].map((character) => sql`INSTR(${text}, ${sql.lit(character)}) > 0`),
    ]),
  jsonText: (text) => sql`JSON_QUOTE(${text})`,
  isoTime: (time) =>
    sql`INSERT(LEFT(${time}, IF(MICROSECOND(${time}) % 1000, 26, IF(MICROSECOND(${time}), 23, 19))), 11, 1, 'T')`,
  async readLines(session, { values, from }, line) {
    const rows = await session.rows(sql<{ line: string | null }>`SELECT ${line(values)} AS line ${from}`);
    const lines = rows.map((row) => row.line);
    // The server gives NULL for a text longer than its largest packet.
    return lines.includes(null) ? undefined : { bytes: Buffer.from(lines.join("")), rows: lines.length };
  },
  // A VARCHAR names its length in its type, and a MEDIUMTEXT does not.
  lengthBounds: async (_session, _table, columns) =>
    columns.map(({ type }) => Number(/\d+/.exec(type)?.[0] ?? MAX_RECORD_BYTES)),
};
