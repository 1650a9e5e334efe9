import type { DuckDBResultReader } from "@duckdb/node-api";
import { LRUCache } from "lru-cache";
import { badExpression, tooCostly } from "@/lib/convert/compute/errors";
import type { Call, Evaluated, Evaluator, TypedExpression } from "@/lib/convert/compute/types";
import { freeNow } from "@/lib/convert/encode/free-now";
import { quoteCell } from "@/lib/core/values/output";
import type { ColumnType } from "@/lib/core/values/types";
import { duckdb } from "../dialects/duckdb/dialect";
import { checkText, checkTree } from "./check";
import { badPattern, wrongTypes } from "./errors";
import type { ExpressionDatabase } from "./instance";
import { quoteReservedWords } from "./reserved-words";

const SELECT = "SELECT ";
const RESULT_TYPES: Array<[RegExp, ColumnType | null]> = [
  [/NULL/, null],
  [/INT(EGER)?$/, "integer"],
  [/^DECIMAL/, "decimal"],
  [/^(DOUBLE|FLOAT)$/, "float"],
  [/^BOOLEAN$/, "boolean"],
  [/^DATE$/, "date"],
  [/^TIMESTAMP/, "timestamp"],
  [/^(VARCHAR|TIME|INTERVAL)$/, "text"],
];
/** A NULL of no type suits most functions. For the others, a blank column is tried as each of these. */
const BLANK_TYPES = [undefined, "VARCHAR", "BIGINT", "TIMESTAMP"];

/** DuckDB is slow to load, so that waits for the first expression. */
const loadDatabase = async (): Promise<ExpressionDatabase> => (await import("./instance")).database;

async function query(statement: string, values?: string[]): Promise<DuckDBResultReader> {
  return (await loadDatabase()).query(statement, values);
}

const firstLine = (error: unknown): string =>
  String(error instanceof Error ? error.message : error)
    .split("\n")[0]!
    .replace(/^.*?Error: | (You might|In order to).*/g, "");

/** The inputs under their names, from the columns `c0`, `c1` and so on. */
function inputList({ inputs }: TypedExpression, blankType: string | undefined): string {
  const list = inputs.map(({ name, type }, place) => {
    const as = type ? duckdb.columnType(type, false) : blankType;
    return `${as ? `CAST(nullif(c${place}, '') AS ${as})` : "NULL"} AS ${quoteCell(name)}`;
  });
  return list.join(", ") || "1";
}

interface Bound {
  inputList: string;
  type: ColumnType | null;
}

async function bind(expression: TypedExpression): Promise<Bound> {
  const { text, inputs } = expression;
  const empty = inputs.map((_, place) => `, '' AS c${place}`).join("");
  let problem: unknown;
  for (const blankType of inputs.every(({ type }) => type) ? [undefined] : BLANK_TYPES) {
    const list = inputList(expression, blankType);
    try {
      const result = String(
        (
          await query(`SELECT (${quoteReservedWords(text).sql}) FROM (SELECT ${list} FROM (SELECT 1${empty})) LIMIT 0`)
        ).columnType(0),
      );
      const known = RESULT_TYPES.find(([pattern]) => pattern.test(result));
      if (known) return { inputList: list, type: known[1] };
      problem ??= `No column holds a ${result}.`;
    } catch (error) {
      problem ??= error;
    }
  }
  const types = inputs.flatMap(({ name, type }) => (type ? `${name} (${type.type})` : []));
  throw badExpression(text, wrongTypes(firstLine(problem), types.join(", ")));
}

const bindings = new LRUCache<string, Bound, TypedExpression>({
  max: 500,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { context }) {
    // A plan may have been stored, so nothing is run on the strength of an earlier check.
    await evaluator.parse(context.text);
    return bind(context);
  },
});
const bound = (expression: TypedExpression): Promise<Bound> =>
  bindings.forceFetch(JSON.stringify(expression), { context: expression });

export async function runCall(
  database: ExpressionDatabase,
  { expression, rows, separator, columns }: Call,
): Promise<Evaluated> {
  const { inputList: list, type } = await bound(expression);
  const { text } = expression;
  const mark = `chr(${separator})`;
  const cells = columns.map(
    (_, place) => `unnest(string_split(decode(CAST($${place + 1} AS BLOB)), ${mark})) AS c${place}`,
  );
  const source = cells.length > 0 ? `(SELECT ${cells.join(", ")})` : `range(${rows})`;
  const result = `TRY(concat('=', (${quoteReservedWords(text).sql})))`;
  const finite = type === "float" ? `regexp_replace(${result}, '^=-?(inf|nan)$', '')` : result;
  const statement = `SELECT encode(string_agg(coalesce(${finite}, ''), ${mark})) FROM (SELECT ${list} FROM ${source})`;
  const began = performance.now();
  try {
    return { bytes: await database.queryBytes(statement, columns), spentMs: performance.now() - began };
  } catch (error) {
    const isLimit = /interrupt|out of memory|execution time/i.test(String(error).split("\n")[0]!);
    throw isLimit ? tooCostly(text) : badExpression(text, wrongTypes(firstLine(error), ""));
  } finally {
    freeNow(columns.map(({ buffer }) => buffer));
  }
}

export const evaluator: Evaluator = {
  async parse(text) {
    checkText(text);
    const { sql, placeInText } = quoteReservedWords(text);
    const tree = await query("SELECT json_serialize_sql(CAST($1 AS VARCHAR), skip_empty := true, skip_null := true)", [
      SELECT + sql,
    ]);
    const { patterns, references, growth } = checkTree(text, String(tree.value(0, 0)));
    for (const pattern of new Set(patterns))
      await query("SELECT regexp_matches('', $1)", [pattern]).catch((error: unknown) => {
        throw badExpression(text, badPattern(firstLine(error)));
      });
    const placeOf = (inStatement: number): number => placeInText(inStatement - SELECT.length);
    return {
      text,
      growth,
      references: references.map(({ name, start, end }) => ({ name, start: placeOf(start), end: placeOf(end) })),
    };
  },

  resultType: async (expression) => (await bound(expression)).type,

  async evaluate(calls) {
    const database = await loadDatabase();
    const results: Evaluated[] = [];
    for (const call of calls) results.push(await runCall(database, call));
    return results;
  },
};
