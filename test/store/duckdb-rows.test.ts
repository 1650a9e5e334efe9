import { DuckDBInstance } from "@duckdb/node-api";
import { expect, it } from "vitest";
import { readRowObjects } from "@/lib/store/dialects/duckdb/read-rows";

const connection = await (await DuckDBInstance.create(":memory:")).connect();

it("keeps a U+FEFF at the start of a short and a long text", async () => {
  const result = await connection.run("SELECT chr(65279) || 'a' AS short, chr(65279) || repeat('é', 20) AS long");
  expect(await readRowObjects(result)).toEqual([{ short: "\ufeffa", long: `\ufeff${"é".repeat(20)}` }]);
});

it("otherwise reads what the driver reads, over several chunks", async () => {
  const query = `SELECT i, 'a', 'a', nullif(repeat('字', i % 9), '字') AS text, i / 7 AS float, i::DECIMAL(38, 6) AS decimal,
    i % 2 = 0 AS even, TIMESTAMP '2026-01-01' + to_seconds(i) AS time, [i] AS list FROM range(5000) t(i)`;
  const expected = (await connection.runAndReadAll(query)).getRowObjectsJson();
  expect(await readRowObjects(await connection.run(query))).toEqual(expected);
});
