import { sql } from "kysely";
import type { Field } from "@/lib/explore/columns";
import { FORMULA_STARTS, type LineFormat, NEEDS_QUOTES } from "@/lib/explore/export/lines";
import type { Sql } from "../dialect";
import type { DuckdbConnection } from "../duckdb/connection";
import type { Session } from "../store";
import { valueOf } from "./conditions";
import { aggregated } from "./dialect";
import { type Scan, select, type Window } from "./scan";

/** The zone's one offset throughout a scan: as it is printed, and as seconds to add to a stored time. */
export interface SteadyZone {
  suffix: string;
  shift: number;
}

const codes = (characters: string): Sql => sql.join([...characters].map((each) => sql.lit(each.codePointAt(0)!)));

function csvText(text: Sql, raw: boolean): Sql {
  const isFormula = raw ? sql`FALSE` : sql`unicode(${text}) IN (${codes(FORMULA_STARTS)})`;
  const safe = sql`CASE WHEN ${isFormula} THEN '''' || ${text} ELSE ${text} END`;
  const needsQuotes = sql`regexp_matches(${safe}, ${sql.lit(NEEDS_QUOTES.source)})`;
  // Most cells are plain, and these few tests are the cheapest way to know it. An empty text starts with -1.
  const mayNeedCare = sql`unicode(${text}) IN (-1, ${codes(`${FORMULA_STARTS} `)}) OR suffix(${text}, ' ')
    OR ${sql.join(
      [...',"\n\r\t'].map((character) => sql`contains(${text}, ${sql.lit(character)})`),
      sql` OR `,
    )}`;
  const careful = sql`CASE WHEN ${needsQuotes} THEN '"' || replace(${safe}, '"', '""') || '"' ELSE ${safe} END`;
  return sql`CASE WHEN ${mayNeedCare} THEN ${careful} ELSE ${text} END`;
}

function timestampText(time: Sql, { suffix, shift }: SteadyZone): Sql {
  const wall = shift === 0 ? time : sql`(${time} + INTERVAL ${sql.lit(shift)} SECOND)`;
  return sql`CASE WHEN epoch_us(${time}) % 1000000 = 0 THEN strftime(${wall}, '%Y-%m-%dT%H:%M:%S')
    WHEN epoch_us(${time}) % 1000 = 0 THEN strftime(${wall}, '%Y-%m-%dT%H:%M:%S.%g')
    ELSE strftime(${wall}, '%Y-%m-%dT%H:%M:%S.%f') END || ${sql.lit(suffix)}`;
}

function cellSql(value: Sql, { type }: Field, { name, raw }: LineFormat, zone: SteadyZone): Sql {
  const text = type === "timestamp" ? timestampText(value, zone) : sql`CAST(${value} AS VARCHAR)`;
  if (name === "csv") return type === "text" ? csvText(value, raw) : text;
  if (type === "text") return sql`COALESCE(CAST(to_json(${value}) AS VARCHAR), 'null')`;
  return sql`COALESCE(${type === "date" || type === "timestamp" ? sql`'"' || ${text} || '"'` : text}, 'null')`;
}

/** DuckDB spells floats otherwise than JavaScript does. MySQL's driver is faster than its string functions. */
export function canWriteLines({ dialect }: Pick<Session, "dialect">, fields: readonly Field[]): boolean {
  return dialect.name === "duckdb" && fields.every(({ type }) => type !== "float");
}

/** The lines that `writeLines` gives for the same rows, made by DuckDB on its own threads. */
export async function readLines(
  session: Session,
  scan: Scan,
  { fields, format, zone }: { fields: readonly Field[]; format: LineFormat; zone: SteadyZone },
  window: Window,
): Promise<{ bytes: Uint8Array; rows: number }> {
  const values = fields.map((field) => valueOf(scan.snapshot, field));
  const query = aggregated(select(session, scan, values, window), (selected, order) => {
    const cells = fields.flatMap((field, index) => [
      sql`CAST(${format.joints[index]} AS VARCHAR)`,
      cellSql(selected[index]!, field, format, zone),
    ]);
    return sql`encode(COALESCE(string_agg(concat(${sql.join(cells)}, ${sql.lit(format.joints.at(-1)!)}), '' ${order}), ''))`;
  }).compile(session.db);
  const { native } = session.connection as DuckdbConnection;
  const [text, size] = (await native.runAndReadAll(query.sql, query.parameters as string[])).getRows()[0]!;
  return { bytes: (text as { bytes: Uint8Array }).bytes, rows: Number(size) };
}
