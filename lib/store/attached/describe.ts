import { sql } from "kysely";
import { groupBy } from "@/lib/core/group-by";
import { shardTable, stateOfRow } from "../dataset-state";
import type { Session } from "../store";

export interface TableSummary {
  name: string;
  /** Such as `InnoDB`. Null for a view. */
  engine: string | null;
  comment: string;
  /** The server's estimates. */
  rows: number;
  bytes: number;
  /** If it changes, so has the table. If it stays, that proves nothing. */
  updateTime: string | null;
}

export interface ColumnSchema {
  name: string;
  /** In lower case and alone, such as `varchar`. */
  dataType: string;
  /** In full, such as `int(10) unsigned` or `enum('buy','sell')`. */
  columnType: string;
  unsigned: boolean;
  nullable: boolean;
  /** As the server prints it. Null if there is none, or it is NULL. */
  default: string | null;
  autoIncrement: boolean;
  generated: boolean;
  maxCharacters: number | null;
  maxBytes: number | null;
  /** The digits of a number, or the bits of a `BIT`. */
  precision: number | null;
  /** The digits after the point, of a number or of a time's seconds. */
  scale: number | null;
  charset: string | null;
  collation: string | null;
  comment: string;
}

interface IndexSchema {
  /** `PRIMARY` for the primary key. */
  name: string;
  unique: boolean;
  /** It keeps its entries in order, as a full-text or hash index does not. */
  ordered: boolean;
  /** A part that is an expression has no name. `prefix` is the length of a text's beginning, if only that is indexed. */
  columns: Array<{ name: string | null; prefix: number | null }>;
}

export interface TableSchema extends TableSummary {
  columns: ColumnSchema[];
  indexes: IndexSchema[];
  /** Empty if there is none. */
  primaryKey: string[];
}

type Described = Record<string, string | number | null>;

const numberOrNull = (value: unknown): number | null => (value === null ? null : Number(value));
const textOrNull = (value: Described[string] | undefined): string | null => value?.toString() ?? null;

/** The shards and views of a Millrace that keeps its data in this database. */
async function ownTables(session: Session): Promise<Set<string>> {
  const states = (await session.db.selectFrom("millrace_datasets").selectAll().execute()).map(stateOfRow);
  return new Set(
    states.flatMap(({ name, shards }) => [
      ...(shards.view === null ? [] : [name, `${name}_rejects`]),
      ...(shards.rejectsView ? [`${name}_rejects`] : []),
      ...[...shards.months, ...shards.inTransit].map((month) => shardTable(name, month)),
    ]),
  );
}

/** The tables and views that the account can see, by name, without Millrace's own. */
export async function listTables(session: Session): Promise<TableSummary[]> {
  const rows = await session.rows(
    sql<Described>`SELECT table_name AS name, engine AS engine, table_comment AS comment, table_rows AS size,
        data_length + index_length AS bytes, update_time AS updated
      FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type <> 'SEQUENCE' ORDER BY 1`,
  );
  const own = rows.some(({ name }) => name === "millrace_datasets") ? await ownTables(session) : new Set();
  return rows
    .map((row) => ({
      name: String(row.name),
      engine: textOrNull(row.engine),
      comment: row.engine === null ? "" : String(row.comment ?? ""),
      rows: Number(row.size),
      bytes: Number(row.bytes),
      updateTime: textOrNull(row.updated),
    }))
    .filter(({ name }) => !/^millrace_/i.test(name) && !own.has(name));
}

function columnOfRow(row: Described): ColumnSchema {
  const [columnType, extra] = [String(row.column_type), String(row.extra)];
  return {
    name: String(row.name),
    dataType: String(row.data_type).toLowerCase(),
    columnType,
    unsigned: /^\w+(\([\d,]+\))? unsigned/.test(columnType),
    nullable: row.nullable === "YES",
    // MariaDB prints a default of NULL as the word, and a text in quotes.
    default: row.initial === "NULL" ? null : textOrNull(row.initial),
    autoIncrement: /auto_increment/i.test(extra),
    generated: /(virtual|stored|persistent) generated/i.test(extra),
    maxCharacters: numberOrNull(row.characters),
    maxBytes: numberOrNull(row.bytes),
    precision: numberOrNull(row.digits),
    scale: numberOrNull(row.scale),
    charset: textOrNull(row.charset),
    collation: textOrNull(row.collation),
    comment: String(row.comment),
  };
}

function indexesOfRows(rows: Described[]): IndexSchema[] {
  return [...groupBy(rows, ({ name }) => String(name))].map(([name, parts]) => ({
    name,
    unique: Number(parts[0]!.repeats) === 0,
    ordered: parts[0]!.kind === "BTREE",
    columns: parts.map((part) => ({ name: textOrNull(part.part), prefix: numberOrNull(part.prefix) })),
  }));
}

/** The columns and indexes of some listed tables, in the same order. One that has been dropped since is left out. */
export async function describeTables(session: Session, tables: readonly TableSummary[]): Promise<TableSchema[]> {
  if (tables.length === 0) return [];
  const wanted = sql`table_schema = DATABASE() AND table_name IN (${sql.join(tables.map(({ name }) => name))})`;
  const columnRows = await session.rows(
    sql<Described>`SELECT table_name AS owner, column_name AS name, data_type AS data_type, column_type AS column_type,
        is_nullable AS nullable, column_default AS initial, extra AS extra, character_maximum_length AS characters,
        character_octet_length AS bytes, numeric_precision AS digits, COALESCE(numeric_scale, datetime_precision) AS scale,
        character_set_name AS charset, collation_name AS collation, column_comment AS comment
      FROM information_schema.columns WHERE ${wanted} ORDER BY ordinal_position`,
  );
  const indexRows = await session.rows(
    sql<Described>`SELECT table_name AS owner, index_name AS name, non_unique AS repeats, index_type AS kind,
        column_name AS part, sub_part AS prefix
      FROM information_schema.statistics WHERE ${wanted} ORDER BY index_name, seq_in_index`,
  );
  const columns = groupBy(columnRows, ({ owner }) => owner);
  const indexParts = groupBy(indexRows, ({ owner }) => owner);
  return tables
    .filter(({ name }) => columns.has(name))
    .map((table) => {
      const indexes = indexesOfRows(indexParts.get(table.name) ?? []);
      const primaryKey = indexes.find(({ name }) => name === "PRIMARY")?.columns.map(({ name }) => name!) ?? [];
      return { ...table, columns: columns.get(table.name)!.map(columnOfRow), indexes, primaryKey };
    });
}

/** Column names are the same in any letter case. */
export function findColumn({ columns }: TableSchema, name: string): ColumnSchema | undefined {
  const folded = name.toLowerCase();
  return columns.find((column) => column.name.toLowerCase() === folded);
}

/** Whether an index begins with the column, so that a range of its values is found without a scan. */
export function isIndexed({ indexes }: TableSchema, { name }: ColumnSchema): boolean {
  return indexes.some(({ ordered, columns }) => ordered && columns[0]!.name === name);
}
