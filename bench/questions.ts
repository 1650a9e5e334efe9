import assert from "node:assert/strict";
import type { Connection, RowDataPacket } from "mysql2/promise";
import { services } from "./data";
import { compare, median, seconds } from "./measure";
import type { Web } from "./web";

const SIZE = 50;
export const dataset = "d";
export const shards = [6, 5, 4, 3, 2, 1].map((month) => `d_2026_0${month}`);
const union = (select: (table: string) => string): string => `(${shards.map(select).join(" UNION ALL ")}) months`;

export async function rowsOf(peer: Connection, sql: string): Promise<unknown[][]> {
  return (await peer.query<RowDataPacket[][]>({ sql, rowsAsArray: true }))[0];
}

/** A question as Millrace is asked it, and as SQL on the monthly tables. Both give the answer as the same text. */
interface Question {
  ours(web: Web): Promise<unknown>;
  theirs(peer: Connection): Promise<unknown>;
}

export const firstPage = (where: string, condition: string): Question => ({
  async ours(web) {
    const { total, rows } = await web.get("GET /datasets/:dataset/rows", { dataset, where });
    return [total, rows.map((row) => row.id)];
  },
  async theirs(peer) {
    let [total, ids] = [0, [] as unknown[]];
    for (const table of shards) {
      const count = Number(await rowsOf(peer, `SELECT COUNT(*) FROM ${table} WHERE ${condition}`));
      total += count;
      if (count === 0 || ids.length === SIZE) continue;
      const newest = `ORDER BY time DESC, _import DESC, _row DESC LIMIT ${SIZE - ids.length}`;
      ids = [...ids, ...(await rowsOf(peer, `SELECT id FROM ${table} WHERE ${condition} ${newest}`))];
    }
    return [total, ids];
  },
});

const topValues = (column: string): Question => ({
  ours: async (web) =>
    (await web.get("GET /datasets/:dataset/facet", { dataset, column })).values.map(({ value, rows }) => [value, rows]),
  theirs(peer) {
    const counts = union((table) => `SELECT ${column} AS v, COUNT(*) AS n FROM ${table} GROUP BY 1`);
    return rowsOf(peer, `SELECT v, SUM(n) FROM ${counts} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10`);
  },
});

const sumByDay = (column: string): Question => ({
  async ours(web) {
    const input = { dataset, by: ["time:day"], measure: [`sum:${column}`], sort: "time:day" };
    return (await web.get("GET /datasets/:dataset/summary", input)).rows.map((row) => Object.values(row)[1]);
  },
  theirs(peer) {
    const sums = union((table) => `SELECT DATE(time) AS day, SUM(${column}) AS n FROM ${table} GROUP BY 1`);
    return rowsOf(peer, `SELECT n FROM ${sums} ORDER BY day`);
  },
});

const word = (text: string): Question =>
  firstPage(
    text,
    ["level", "service", "path", "message"].map((name) => `LOWER(${name}) LIKE '%${text}%'`).join(" OR "),
  );

const sortedBy = (column: string): Question => ({
  ours: async (web) =>
    (await web.get("GET /datasets/:dataset/rows", { dataset, sort: `-${column}` })).rows.map((row) => row.id),
  theirs(peer) {
    const order = `ORDER BY ${column} DESC, time DESC, _import DESC, _row DESC LIMIT ${SIZE}`;
    return rowsOf(peer, `SELECT id FROM ${union((table) => `(SELECT * FROM ${table} ${order})`)} ${order}`);
  },
});

/** One for each service. Another `lowest` gives filters that have not been asked. */
export const filters = (lowest: number): Question[] =>
  services
    .map((service, index) => [service, lowest + 20 * index] as const)
    .map(([service, status]) =>
      firstPage(`service:${service} status:>=${status}`, `service = '${service}' AND status >= ${status}`),
    );

export const cases: Array<[string, number, Question[]]> = [
  ["a filter's first page with its total", 15, [400, 401, 402].flatMap(filters)],
  ["top values", 15, ["level", "status", "service"].map(topValues)],
  ["a sum by day", 15, ["duration", "status", "id"].map(sumByDay)],
  ["a word in any column", 5, ["slow", "missed", "items/777"].map(word)],
  ["the first page sorted by a column", 10, ["duration", "status", "path"].map(sortedBy)],
];

/** Each question is asked once, so no result is reused. Gives Millrace's median. */
export async function compareOn(
  web: Web,
  peer: Connection,
  [title, faster, questions]: (typeof cases)[number],
): Promise<number> {
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (const question of questions) {
    let answer = "";
    theirs.push(await seconds(async () => (answer = String(await question.theirs(peer)))));
    ours.push(await seconds(async () => assert.equal(String(await question.ours(web)), answer)));
  }
  compare(title, median(ours), median(theirs), { faster });
  return median(ours);
}
