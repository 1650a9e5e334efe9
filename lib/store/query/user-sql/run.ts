import type { DuckDBType } from "@duckdb/node-api";
import { sql } from "kysely";
import { messageOf } from "@/lib/core/errors";
import { rowsChanged } from "@/lib/core/query/errors";
import type { ValueType } from "@/lib/core/values/types";
import { type ColumnCache, isInDuckdb } from "../../cache/column-cache";
import { Scratch } from "../../cache/scratch";
import type { Sql } from "../../dialects/dialect";
import type { DuckdbConnection } from "../../dialects/duckdb/connection";
import type { Session } from "../../store";
import type { RowSource } from "../row-source";
import { noColumnsYet, statementFailed } from "./errors";
import { SqlResult } from "./result";
import { checkStatement } from "./statement";
import { referencesTo } from "./syntax-tree";
import { noRows, type View, viewOfRejects, viewOfRows } from "./views";

const TIME_LIMIT_MS = 600_000;
const TRIES = 3;

interface UserStatement {
  text: string;
  limit: number;
  /** All that it may read, each with its rejects. */
  datasets: Array<{ id: number; name: string }>;
  /** Undefined for a dataset that has published nothing yet. */
  sourceOf(name: string): Promise<RowSource | undefined>;
}

const rejectsOf = (name: string): string => `${name}_rejects`;

function valueTypeOf(type: DuckDBType): ValueType {
  const name = type.toString();
  if ("scale" in type) return { type: "decimal", precision: 38, scale: type.scale };
  if (/^U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)$/.test(name)) return { type: "integer" };
  const types = { FLOAT: "float", DOUBLE: "float", BOOLEAN: "boolean", DATE: "date", TIMESTAMP: "timestamp" } as const;
  return { type: Object.entries(types).find(([known]) => known === name)?.[1] ?? "text" };
}

async function execute(session: Session, text: string, limit: number): Promise<SqlResult> {
  // Loading DuckDB takes 25 ms, which most commands on MySQL can do without.
  const { rowsOf } = await import("../../dialects/duckdb/read-rows");
  const result = new SqlResult(limit);
  const { native } = session.connection as DuckdbConnection;
  await native.run("BEGIN TRANSACTION READ ONLY");
  try {
    const stream = await native.stream(text);
    try {
      result.fields = stream
        .columnNames()
        .map((name, index) => ({ name, label: name, ...valueTypeOf(stream.columnType(index)) }));
      for await (const chunk of stream) if (!rowsOf(stream, chunk).every((row) => result.add(row))) break;
      return result;
    } finally {
      stream.closeSync();
    }
  } catch (error) {
    throw statementFailed(error);
  }
}

async function bind(session: Session, text: string): Promise<void> {
  try {
    (await (session.connection as DuckdbConnection).native.prepare(text)).destroySync();
  } catch (error) {
    throw statementFailed(error);
  }
}

/** The result, or the name of a dataset whose rows changed while they were being fetched. */
async function attempt(
  cache: ColumnCache,
  scratch: Scratch,
  signal: AbortSignal,
  { text, limit, datasets, sourceOf }: UserStatement,
): Promise<SqlResult | string> {
  const { duckdb } = scratch;
  const names = datasets.flatMap(({ name }) => [name, rejectsOf(name)]);
  const nodes = await duckdb.read(signal, (session) => checkStatement(session, text, names));
  const isRead = (name: string): boolean => referencesTo(nodes, name).length > 0;
  const views: View[] = [];
  const sources: RowSource[] = [];
  for (const { id, name } of datasets) {
    if (isRead(rejectsOf(name))) views.push(viewOfRejects(scratch, nodes, cache.options.store, rejectsOf(name), id));
    if (!isRead(name)) continue;
    const source = await sourceOf(name);
    if (!source) throw noColumnsYet(name);
    // The built-in store has a view of each of its own datasets already.
    if (isInDuckdb(source)) continue;
    sources.push(source);
    views.push(viewOfRows(scratch, nodes, source));
  }

  /** The views belong to one connection, which is closed afterwards. */
  function withViews<T>(queries: Sql[], work: (session: Session) => Promise<T>): Promise<T> {
    async function run(session: Session): Promise<T> {
      for (const [index, { name }] of views.entries())
        await session.run(sql`CREATE TEMPORARY VIEW ${sql.id(name)} AS ${queries[index]}`);
      return work(session);
    }
    return duckdb.read(signal, run, TIME_LIMIT_MS, "guest");
  }
  async function fetchAndExecute(): Promise<SqlResult> {
    const queries: Sql[] = [];
    for (const view of views) queries.push(await view.fetch());
    return withViews(queries, (session) => execute(session, text, limit));
  }

  // A misspelt column is reported before any row is fetched.
  const empty = views.map(({ fields }) => noRows(duckdb, fields));
  if (views.length > 0) await withViews(empty, (session) => bind(session, text));
  const result = fetchAndExecute();
  const failure = await result.then(
    () => undefined,
    (error: unknown) => error,
  );
  // A statement that runs for minutes can outlast a file of the cache that has been replaced.
  const lostFile = failure !== undefined && /IO Error: (No files found|Cannot open file)/.test(messageOf(failure));
  for (const source of sources) if (lostFile || !(await source.holds(signal, failure))) return source.name;
  return result;
}

/** Runs one SELECT that a person wrote, in DuckDB. It can read the datasets and their rejects, and nothing else. */
export async function runUserSql(
  cache: ColumnCache,
  signal: AbortSignal,
  statement: UserStatement,
): Promise<SqlResult> {
  for (let tries = 1; ; tries++) {
    // oxlint-disable-next-line react-hooks/rules-of-hooks -- this is no React hook
    const result = await Scratch.use(cache, signal, (scratch) => attempt(cache, scratch, signal, statement));
    if (result instanceof SqlResult) return result;
    if (tries === TRIES) throw rowsChanged(result);
  }
}
