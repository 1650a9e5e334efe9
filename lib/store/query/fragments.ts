import { sql } from "kysely";
import type { Sql } from "../dialects/dialect";

/** Seconds from the year 0 to 1970. Counting from the year 0, integer division never meets a negative number. */
export const EPOCH_SECONDS = 62_167_219_200;

export const aliased = (values: Sql[], prefix: string): Sql[] =>
  values.map((value, index) => sql`${value} AS ${sql.raw(prefix + index)}`);

export const unionAll = (queries: Sql[]): Sql => sql.join(queries, sql` UNION ALL `);

export const isAmong = (text: Sql, choices: string[]): Sql =>
  sql`${text} IN (${sql.join(choices.map((each) => sql.lit(each)))})`;

/** DuckDB plans a statement with parameters twice, so text that needs no escape in any SQL is written out. */
export function textValue(text: string): Sql {
  return /^[\p{L}\p{N} _%!./:-]*$/u.test(text) ? sql.lit(text) : sql.val(text);
}

/** LIKE in any letter case. The pattern's escape character is `!`. */
export function foldedLike(text: Sql, pattern: string, fold = (value: Sql): Sql => sql`LOWER(${value})`): Sql {
  // DuckDB has faster ways for a pattern without ESCAPE. MySQL would then take a backslash for one.
  return sql`${fold(text)} LIKE ${fold(textValue(pattern))}${/[!\\]/.test(pattern) ? sql` ESCAPE '!'` : sql``}`;
}
