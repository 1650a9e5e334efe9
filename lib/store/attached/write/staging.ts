import { sql } from "kysely";
import { joinedColumns } from "@/lib/convert/table/joined-columns";
import type { ForeignKey, Shape, TableColumn, UniqueKey } from "@/lib/convert/table/schema";
import type { TablePart } from "@/lib/convert/table/types";
import type { Sql } from "../../dialects/dialect";
import type { LoadReport } from "../../dialects/mysql/connection";
import type { WriteConnection } from "./connection";
import { serverErrorOf } from "./errors";
import { runGranted } from "./grants";
import { pickLines } from "./lines";

const PLACE = "millrace_place";
const PERIOD = "millrace_period";
const GRANT = { privilege: "CREATE TEMPORARY TABLES" };
/** A chunk of such rows takes half of the connection's `max_heap_table_size`. */
const MAX_MEMORY_ROW_BYTES = 2048;
const OTHER_VALUE_BYTES = 32;
/** Up to this many stored rows are copied for a join. With no more staged rows than that, it is not worth a look. */
const FEW_ROWS = 1000;
/** The server indexes such a copy only if its key is short. */
const MAX_COPIED_KEY_BYTES = 600;
/** An update first gathers its new values, each at its column's full width. Past 16 MB that goes to disk, and is slow. */
const UPDATE_BYTES = 8 << 20;
const REFUSED_WITH_GTIDS = 1787;
const ENGINE_REFUSED = [1286, 1290, 3161];

const ids = (names: string[], table?: string): Sql[] =>
  names.map((name) => (table ? sql.id(table, name) : sql.id(name)));
const all = (tests: Sql[]): Sql => sql.join(tests, sql` AND `);
const present = (names: string[]): Sql => all(ids(names, "s").map((column) => sql`${column} IS NOT NULL`));
const equal = (names: string[], theirs: string[] = names): Sql =>
  all(names.map((name, index) => sql`${sql.id("t", theirs[index]!)} = ${sql.id("s", name)}`));
/** Statistics lag behind a table that this transaction fills, and could make the server scan it for every chunk. */
const through = ({ name, ordered }: UniqueKey): Sql => (ordered ? sql`FORCE INDEX (${sql.id(name)})` : sql``);

function definitionOf({ name, sqlType, collation }: TableColumn): Sql {
  return sql`${sql.id(name)} ${sql.raw(sqlType)} ${collation ? sql`COLLATE ${sql.id(collation)}` : sql``} NULL`;
}

/** The most bytes that a row of these columns can take. */
function widthOf(columns: TableColumn[]): number {
  const widths = columns.map(({ limit }) => {
    if (limit.kind === "text" && !limit.countsBytes) return 4 * limit.maxLength + 3;
    return ["text", "bytes", "json"].includes(limit.kind) ? Infinity : OTHER_VALUE_BYTES;
  });
  return widths.reduce((sum, width) => sum + width, 0);
}

/** Whether a chunk of these columns fits a `MEMORY` table, which gives every value its column's full width. */
const isNarrow = (columns: TableColumn[]): boolean => widthOf(columns) <= MAX_MEMORY_ROW_BYTES;

/** Whether the column's values keep their order in a variable, which those of an `ENUM` or a `FLOAT` may not. */
const hasRanges = ({ limit, collation }: TableColumn): boolean =>
  limit.kind === "text" ? Boolean(collation) : ["integer", "decimal", "epoch", "date", "datetime"].includes(limit.kind);

/** Loads lines as they are into a table with these columns. */
export function loadLines(
  { mysql }: WriteConnection,
  table: string,
  columns: Array<Pick<TableColumn, "name"> & Partial<TableColumn>>,
  lines: ReturnType<typeof pickLines>,
): Promise<LoadReport> {
  const limits = columns.flatMap(({ limit, collation }) => (limit ? { kind: limit.kind, collation } : []));
  return mysql.tryLoad({
    table,
    columns: columns.map(({ name }) => name),
    hexColumns: columns
      .filter(({ limit }) => limit?.kind === "bytes" || limit?.kind === "bits")
      .map(({ name }) => name),
    converts: limits.some(
      ({ kind, collation }) =>
        kind === "json" || (kind === "text" && !collation) || (collation && !collation.startsWith("utf8")),
    ),
    ...lines,
  });
}

/**
 * Temporary tables through which rows are compared with those of a table, in that table's own types and collations.
 * A join finds a duplicate without the lock that a refused insert would keep until the commit.
 */
export class Staging {
  private readonly joined: TableColumn[];
  private readonly keys: string;
  private readonly updates: string;
  private readonly written: string;
  private readonly creates = new Map<string, Sql>();
  private stagedRows = 0;

  constructor(
    private readonly connection: WriteConnection,
    private readonly shape: Shape,
    shapeNo: number,
  ) {
    this.joined = joinedColumns(shape);
    this.keys = `millrace_staged_keys_${shapeNo}`;
    this.updates = `millrace_staged_rows_${shapeNo}`;
    this.written = `millrace_written_keys_${shapeNo}`;
  }

  get isNeeded(): boolean {
    return this.joined.length > 0;
  }

  /** The most rows to give `update` at once. Values of any length go to disk however few they are. */
  get rowsPerUpdate(): number {
    const width = widthOf(this.shape.columns);
    return width === Infinity ? Infinity : Math.ceil(UPDATE_BYTES / width);
  }

  /** It must come before the transaction, inside which a server with GTIDs may refuse it. Returns its statements. */
  async create(replaces: boolean): Promise<string[]> {
    const { columns, key } = this.shape;
    const tables: Array<[name: string, parts: Sql[], inMemory: boolean]> = [];
    if (this.isNeeded)
      tables.push([
        this.keys,
        [sql`${sql.id(PLACE)} INT NOT NULL`, ...this.joined.map(definitionOf)],
        isNarrow(this.joined),
      ]);
    if (replaces && key) {
      const keyColumns = columns.filter(({ name }) => key.columns.includes(name));
      tables.push([this.updates, columns.map(definitionOf), this.rowsPerUpdate < Infinity]);
      tables.push([this.written, [sql`${sql.id(PERIOD)} INT NOT NULL`, ...keyColumns.map(definitionOf)], false]);
    }
    for (const [name, parts, inMemory] of tables) {
      const plain = sql`CREATE TEMPORARY TABLE ${sql.id(name)} (${sql.join(parts)})`;
      // These are several times quicker to fill than InnoDB, but hosted servers often switch them off.
      const engine = inMemory ? "MEMORY" : this.connection.isMariadb ? "Aria" : "MyISAM";
      this.creates.set(name, sql`${plain} ENGINE=${sql.raw(engine)}`);
      await runGranted(this.connection, GRANT, this.creates.get(name)!).catch((error: unknown) => {
        if (!ENGINE_REFUSED.includes(serverErrorOf(error).errno ?? 0)) throw error;
        this.creates.set(name, plain);
        return runGranted(this.connection, GRANT, plain);
      });
    }
    return [...this.creates.values()].map((statement) => statement.compile(this.connection.session.db).sql);
  }

  /** The queries below are about these rows. A key that its column bends is refused later, when its row is written. */
  async stageKeys(part: TablePart, places: number[]): Promise<void> {
    this.stagedRows = places.length;
    await this.empty(this.keys);
    await loadLines(this.connection, this.keys, [{ name: PLACE }, ...this.joined], pickLines(part.keys, places));
  }

  /** The rows whose values for `key` the table holds. With `unlessSame`, only in a row that has another such key. */
  async findStored(table: string, key: UniqueKey, unlessSame?: UniqueKey): Promise<number[]> {
    const whole = sql`${sql.id(table)} t ${through(key)}`;
    const range = await this.sparseRange(whole, key);
    const columns = sql.join(ids([...new Set([...key.columns, ...(unlessSame?.columns ?? [])])]));
    // A limit that is never reached makes the server copy the rows, and not merge this query into the join.
    const stored = range ? sql`(SELECT ${columns} FROM ${range} LIMIT ${sql.lit(2 ** 31 - 1)}) t` : whole;
    return this.places(sql`STRAIGHT_JOIN ${stored} ON ${equal(key.columns)}
      ${unlessSame ? sql`WHERE (${equal(unlessSame.columns)}) IS NOT TRUE` : sql``}`);
  }

  findOrphans({ columns, parent }: ForeignKey): Promise<number[]> {
    return this.places(sql`WHERE ${present(columns)} AND NOT EXISTS
      (SELECT 1 FROM ${sql.id(parent.database, parent.table)} t WHERE ${equal(columns, parent.columns)})`);
  }

  /** The groups of rows that have the same values for `key`, each in file order. */
  async findRepeated({ columns }: UniqueKey): Promise<number[][]> {
    const groups = await this.connection.session.rows(
      sql<{ places: string }>`SELECT GROUP_CONCAT(${sql.id(PLACE)}) AS places FROM ${sql.id(this.keys)} s
        WHERE ${present(columns)} GROUP BY ${sql.join(ids(columns))} HAVING COUNT(*) > 1`,
    );
    return groups.map(({ places }) =>
      String(places)
        .split(",")
        .map(Number)
        .sort((a, b) => a - b),
    );
  }

  /** Gives stored rows the file's other columns. The key stays as the table spells it. */
  async update(part: TablePart, places: number[]): Promise<LoadReport> {
    const { session, mysql } = this.connection;
    const { columns } = this.shape;
    const key = this.shape.key!;
    const changed = columns.filter(({ name }) => !key.columns.includes(name));
    if (changed.length === 0) return { rows: places.length, warnings: [] };
    await this.empty(this.updates);
    const staged = await loadLines(this.connection, this.updates, columns, pickLines(part.lines, places));
    if (staged.warnings.length > 0) return staged;
    const settings = changed.map(({ name }) => sql`${sql.id("t", name)} = ${sql.id("s", name)}`);
    const update = sql`UPDATE ${sql.id(this.updates)} s STRAIGHT_JOIN ${sql.id(part.table)} t ${through(key)}
      ON ${equal(key.columns)} SET ${sql.join(settings)}`;
    return mysql.tryRun(update.compile(session.db).sql);
  }

  /** Notes the keys of the staged rows, other than those at `except`, for `countRewritten`. */
  async noteWritten(period: number, except: number[]): Promise<void> {
    const key = this.shape.key!.columns;
    const tests = [
      present(key),
      ...(except.length > 0 ? [sql`${sql.id(PLACE)} NOT IN (${sql.raw(except.join())})`] : []),
    ];
    await this.connection.session.run(sql`INSERT INTO ${sql.id(this.written)} (${sql.join(ids([PERIOD, ...key]))})
      SELECT ${period}, ${sql.join(ids(key))} FROM ${sql.id(this.keys)} s WHERE ${all(tests)}`);
  }

  /** How many of the updates were of a row that the same file had written before. */
  async countRewritten(): Promise<number> {
    const [row] = await this.connection.session.rows(
      sql<{ n: string }>`SELECT COUNT(*) - COUNT(DISTINCT ${sql.join(ids([PERIOD, ...this.shape.key!.columns]))}) AS n
        FROM ${sql.id(this.written)}`,
    );
    return Number(row!.n);
  }

  /**
   * The stored rows between the lowest and the highest staged key, if they are few, as when keys grow through a file.
   * Searching a copy of those is several times quicker than searching the table's index for each staged row.
   */
  private async sparseRange(stored: Sql, key: UniqueKey): Promise<Sql | undefined> {
    const columns = key.columns.map((name) => this.joined.find((column) => column.name === name)!);
    if (this.stagedRows <= FEW_ROWS || !key.ordered || !hasRanges(columns[0]!)) return undefined;
    if (widthOf(columns) > MAX_COPIED_KEY_BYTES) return undefined;
    const { session } = this.connection;
    const first = sql.id(key.columns[0]!);
    await session.run(
      sql`SELECT MIN(${first}), MAX(${first}) INTO @millrace_lowest, @millrace_highest FROM ${sql.id(this.keys)}`,
    );
    const range = sql`${stored} WHERE ${first} BETWEEN @millrace_lowest AND @millrace_highest`;
    const beyond = await session.rows(sql`SELECT 1 FROM ${range} LIMIT 1 OFFSET ${sql.lit(FEW_ROWS)}`);
    return beyond.length === 0 ? range : undefined;
  }

  /** `TRUNCATE` would commit, and `DELETE` is slow and leaves a table that is slow to fill. */
  private async empty(table: string): Promise<void> {
    const { session } = this.connection;
    try {
      await session.run(sql`DROP TEMPORARY TABLE ${sql.id(table)}`);
    } catch (error) {
      if (serverErrorOf(error).errno !== REFUSED_WITH_GTIDS) throw error;
      return void (await session.run(sql`DELETE FROM ${sql.id(table)}`));
    }
    await session.run(this.creates.get(table)!);
  }

  private async places(rest: Sql): Promise<number[]> {
    // One text is far quicker to receive than a row for each place.
    const [row] = await this.connection.session.rows(
      sql<{
        places: string | null;
      }>`SELECT GROUP_CONCAT(${sql.id("s", PLACE)}) AS places FROM ${sql.id(this.keys)} s ${rest}`,
    );
    return row!.places === null ? [] : String(row!.places).split(",").map(Number);
  }
}
