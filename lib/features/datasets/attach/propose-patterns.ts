import { z } from "zod";
import { groupBy } from "@/lib/core/group-by";
import { matchTables, type TableSummary } from "@/lib/store";

export const tableChoiceSchema = z.object({
  name: z.string().describe("A table, or a pattern for several"),
  tables: z.int(),
  rows: z.int().describe("The server's estimate"),
  comment: z.string(),
});
export type TableChoice = z.output<typeof tableChoiceSchema>;

const [MONTH, DAY] = ["(?:0[1-9]|1[0-2])", String.raw`(?:0[1-9]|[12]\d|3[01])`];

/** Each finds a date in a name, and gives what replaces it in a pattern. */
function datesWith(year: string, field: string): Array<[RegExp, string]> {
  const whole = (date: string): RegExp => new RegExp(String.raw`(?<!\d)${date}(?!\d)`);
  return [
    [whole(`${year}([_-]?)${MONTH}([_-]?)${DAY}`), `${field}$1{MM}$2{dd}`],
    [whole(`${year}([_-]?)${MONTH}`), `${field}$1{MM}`],
    [whole(year), field],
  ];
}

const LONG_DATES = datesWith(String.raw`(?:19|20)\d\d`, "{yyyy}");
const SHORT_DATES = datesWith(String.raw`\d\d`, "{yy}").slice(0, 2);
const LAST_NUMBER = /\d+([_-]\d+)*(?=\D*$)/;

function patternOf(name: string, dates: Array<[RegExp, string]>): string | undefined {
  const date = dates.find(([expression]) => expression.test(name));
  return date && name.replace(...date);
}

/** A short year is believed only if all the tables that are numbered alike have one, as `orders_1101` alone may be a shard. */
function patternOfFamily(wildcard: string, names: string[]): string {
  const dated = new Set(names.map((name) => patternOf(name, SHORT_DATES)));
  return (dated.size === 1 && [...dated][0]) || wildcard;
}

/** What can be attached: the patterns that the tables' names suggest, and then the remaining tables. */
export function proposePatterns(tables: TableSummary[]): TableChoice[] {
  const byName = new Map(tables.map((table) => [table.name, table]));
  const names = [...byName.keys()];
  const patterns = new Set(names.flatMap((name) => patternOf(name, LONG_DATES) ?? []));
  const undated = names.filter((name) => !patternOf(name, LONG_DATES));
  const families = groupBy(undated, (name) => name.replace(LAST_NUMBER, "*"));
  const singles: string[] = [];
  for (const [wildcard, family] of families) {
    if (family.length > 1) patterns.add(patternOfFamily(wildcard, family));
    // Numbered tables need not be parts of one, so they are offered singly too.
    if (family.length === 1 || patterns.has(wildcard)) singles.push(...family);
  }
  const choiceOf = (name: string, members: string[]): TableChoice => ({
    name,
    tables: members.length,
    rows: members.reduce((sum, member) => sum + byName.get(member)!.rows, 0),
    comment: byName.get(members.at(-1) ?? "")?.comment ?? "",
  });
  return [
    ...[...patterns].map((pattern) => choiceOf(pattern, matchTables(pattern, names))).sort((a, b) => b.rows - a.rows),
    ...singles.map((name) => choiceOf(name, [name])),
  ];
}
