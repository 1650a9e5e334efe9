import { sql } from "kysely";
import type { Field } from "@/lib/core/query/fields";
import { FORMULA_STARTS, type LineFormat } from "@/lib/formats/write-lines";
import type { Dialect, Sql } from "../dialects/dialect";
import type { Lines } from "../dialects/query-dialect";
import type { Session } from "../store";
import { isAmong } from "./fragments";
import type { Scan } from "./row-source";
import { select, type Window } from "./scan";

/** The zone's one offset throughout a scan: as it is printed, and as seconds to add to a stored time. */
export interface FixedOffset {
  suffix: string;
  shiftSeconds: number;
}

/** Quotes a cell that needs it. Unless `raw`, a ' keeps a spreadsheet from running it as a formula. */
function csvText(dialect: Dialect, text: Sql, raw: boolean): Sql {
  const isFormula = isAmong(sql`LEFT(${text}, 1)`, [...FORMULA_STARTS]);
  const safe = raw ? text : sql`CASE WHEN ${isFormula} THEN CONCAT('''', ${text}) ELSE ${text} END`;
  const quoted = sql`CONCAT('"', REPLACE(${safe}, '"', '""'), '"')`;
  const escaped = sql`CASE WHEN ${dialect.query.needsQuotes(safe)} THEN ${quoted} ELSE ${safe} END`;
  return sql`CASE WHEN ${dialect.query.mayNeedEscaping(text)} THEN ${escaped} ELSE ${text} END`;
}

/** For a value that is not NULL. */
function cellSql(dialect: Dialect, value: Sql, { type }: Field, { name, raw }: LineFormat, zone: FixedOffset): Sql {
  if (type === "text") return name === "csv" ? csvText(dialect, value, raw) : dialect.query.jsonText(value);
  if (type === "boolean") return sql`CASE WHEN ${value} THEN 'true' ELSE 'false' END`;
  if (type !== "date" && type !== "timestamp") return sql`CONCAT(${value})`;
  const wall = zone.shiftSeconds === 0 ? value : sql`(${value} + INTERVAL ${sql.lit(zone.shiftSeconds)} SECOND)`;
  const parts = type === "date" ? [value] : [dialect.query.isoTime(wall), sql.lit(zone.suffix)];
  return sql`CONCAT(${sql.join(name === "csv" ? parts : [sql`'"'`, ...parts, sql`'"'`])})`;
}

/** The databases spell floats otherwise than JavaScript does. */
export function canWriteLines(fields: readonly Field[]): boolean {
  return fields.every(({ type }) => type !== "float");
}

/**
 * Rows as lines of CSV or JSON, made in the database: on its threads, and several times faster than a driver
 * returns single values. Undefined if a line is too long for that.
 */
export function readLines(
  session: Session,
  scan: Scan,
  { fields, format, zone }: { fields: readonly Field[]; format: LineFormat; zone: FixedOffset },
  window: Window,
): Promise<Lines | undefined> {
  const { dialect } = session;
  const nothing = sql.lit(format.nothing);
  const joints = format.joints.map((joint) => (/^[,}\n]*$/.test(joint) ? sql.lit(joint) : sql.val(joint)));
  function line(values: Sql[]): Sql {
    const cells = values.map((value, index) => {
      const cell = cellSql(dialect, value, fields[index]!, format, zone);
      return sql`${joints[index]}, CASE WHEN ${value} IS NULL THEN ${nothing} ELSE ${cell} END`;
    });
    return sql`CONCAT(${sql.join(cells)}, ${joints.at(-1)})`;
  }
  const values = fields.map((field) => scan.snapshot.value(field));
  return dialect.query.readLines(session, select(session, scan, values, window), line);
}
