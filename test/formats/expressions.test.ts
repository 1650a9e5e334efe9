import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { convertChunk } from "@/lib/convert/convert-chunk";
import { evaluator } from "@/lib/store";
import { runCall } from "@/lib/store/expressions/evaluator";
import { database, ExpressionDatabase } from "@/lib/store/expressions/instance";
import { load, repeat } from "./load";

const computing = (expressions: Record<string, string>, more: object = {}) => ({
  definition: {
    time: null,
    columns: Object.entries(expressions).map(([name, expression]) => ({ name, expression })),
    ...more,
  },
});
const last = ({ rows }: { rows: unknown[][] }) => rows.map((row) => row.at(-1));
const nested = (depth: number, wrap: (inner: string) => string) => Array.from({ length: depth }).reduce(wrap, "a");

describe("computed columns", () => {
  it("read their own cell as text, and other columns with their types", async () => {
    const options = computing({ tax: "round(sum * 0.13, 2)", sum: "price * qty", code: "coalesce(code, 'none')" });
    const { names, types, rows } = await load('code,price,qty\n007,0.10,3\n,"1,999.99",2\n', options);
    expect(names).toEqual(["code", "price", "qty", "tax", "sum"]);
    expect(types).toEqual(["text", "decimal", "integer", "decimal", "decimal"]);
    expect(rows).toEqual([
      ["007", "0.10", "3", "0.04", "0.30"],
      ["none", "1999.99", "2", "520.00", "3999.98"],
    ]);
  });

  it("reject only the records on which they fail", async () => {
    const options = computing({ n: "CAST(a AS INTEGER)", m: "CAST(a AS INTEGER) / b", f: "CAST(c AS DOUBLE)" });
    const { rows, rejects } = await load("a,b,c\n4,2,1\nx,1,1\n4,0,1\n4,1,inf\n,1,x1\n,1,\n", options);
    expect(rows.map((row) => row.slice(3))).toEqual([
      ["4", 2, 1],
      [null, null, null],
    ]);
    expect(rejects.map(({ row, column }) => `${row} ${column}`)).toEqual(["3 n", "4 m", "5 f", "6 f"]);
  });

  it("pass any text through unchanged", async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a"\\,=\n\u0001\u0002好😀N'), minLength: 1 });
    await fc.assert(
      fc.asyncProperty(fc.array(cell, { minLength: 1 }), async (cells) => {
        const text = cells.map((a) => `${JSON.stringify({ a: `x${a}` })}\n`).join("");
        expect(last(await load(text, computing({ b: "a || '!'" })))).toEqual(cells.map((a) => `x${a}!`));
      }),
      { numRuns: 15, seed: 1 },
    );
  });

  it("stay with their records through many windows of a chunk, among escapes, blank lines and rejects", async () => {
    const kinds = fc.sample(fc.nat(19), { numRuns: 40_000, seed: 1 });
    const line = (n: number) =>
      ["", `${n},x,y,z`, `${n},"say ""${n}""",1`, `${n},word,x${n}`][kinds[n]!] ?? `${n},a${n},${n}`;
    const options = computing(
      { twice: "CAST(c AS INTEGER) * 2", both: "b || twice" },
      { read: { maxRejects: "100%" } },
    );
    options.definition.columns.push({ name: "c", type: "text" } as never);
    const { rows, rejects, skippedLines, chunks } = await load(
      `a,b,c\n${repeat(40_000, (n) => `${line(n)}\n`)}`,
      options,
    );
    const where = (test: (kind: number) => boolean) => [...kinds.keys()].filter((n) => test(kinds[n]!));
    expect([chunks.length, skippedLines]).toEqual([1, where((kind) => kind === 0).length]);
    expect(rejects.map(({ row }) => row - 2)).toEqual(where((kind) => kind === 1 || kind === 3));
    expect(last({ rows })).toEqual(
      where((kind) => kind === 2 || kind > 3).map((n) => (kinds[n] === 2 ? `say "${n}"2` : `a${n}${n * 2}`)),
    );
  });

  it("can be the time, and see times as the zone shows them", async () => {
    const expressions = { at: "replace(at, 'h', ':')", hour: "hour(at)", epoch: "to_timestamp(s)" };
    const options = computing(expressions, { time: "at", zone: "Europe/Berlin" });
    const { rows, time } = await load("at,s\n25/07/2026 09h05,0\n", options);
    expect([time, rows]).toEqual(["at", [["2026-07-25T09:05:00+02:00", "0", "9", "1970-01-01T01:00:00+01:00"]]]);
  });

  it("follow an input that gets its type or its places late in the file", async () => {
    const text = `a,b,c\n${repeat(10_001, () => "1,,x\n")}1.25,2,x\n`;
    const result = await load(text, computing({ sum: "a + coalesce(b, 0)" }));
    expect([result.restarted, last(result)[0], last(result).at(-1)]).toEqual([true, "1.00", "3.25"]);
  });

  it("widen with a later file", async () => {
    const options = computing({ b: "a * 2" });
    const { layout } = await load("a,c\n1,x\n", options);
    expect(last(await load("a,c\n0.25,x\n", { ...options, layout }))).toEqual(["0.50"]);
  });

  it("read a column that is not stored", async () => {
    const masked = { name: "masked", expression: "left(phone, 3) || '****'" };
    for (const definition of [
      { columns: [{ name: "phone", ignore: true }, masked] },
      { columns: [{ name: "id" }, masked], otherColumns: "ignore" },
    ]) {
      const { names, rows } = await load("id,phone\n1,13800138000\n", { definition });
      expect([names, rows]).toEqual([["id", "masked"], [["1", "138****"]]]);
    }
  });

  it("keep their stored value in a correction of other columns, and refuse half of their inputs", async () => {
    const options = computing({ sum: "price * qty" }, { key: ["id"] });
    const { layout } = await load("id,price,qty,note\n1,2,3,x\n", options);
    expect((await load("id,note\n1,y\n", { ...options, layout })).plan.provided).toEqual(["id", "note"]);
    await expect(load("id,price\n1,5\n", { ...options, layout })).rejects.toThrow("lacks qty");
  });
});

describe("a rule that is an expression", () => {
  it("reads computed and looked-up columns, and keeps a record for which it is NULL", async () => {
    const rules = [
      { when: "twice > 10 AND kind <> 'big'", reason: "large" },
      { when: "owner = kind", reason: "own" },
    ];
    const lookups = [{ match: "kind", add: { owner: "o" }, from: { type: "dataset", name: "o", key: "k" } }];
    const { rowNumbers, rejects } = await load("kind,n\na,1\na,6\nbig,6\nme,1\n,6\n", {
      ...computing({ twice: "n * 2" }, { rules, lookups }),
      ask: async (_, values) => values.map(() => ["me"]),
    });
    expect([rowNumbers, rejects.map(({ reason }) => reason)]).toEqual([
      [2, 4, 6],
      ["large", "own"],
    ]);
  });
});

describe("an expression", () => {
  it.each([
    "(SELECT content FROM read_text('own.txt'))",
    "a FROM 'own.csv'",
    "a IN (SELECT name FROM duckdb_settings())",
    "a) FROM t WHERE (true",
    "1; SELECT 2",
    "1 UNION SELECT 2",
    "1 WHERE EXISTS (FROM t)",
    "1 LIMIT 1",
    "1, 2",
    "a AS b",
    "*",
    "#1",
    "?",
    "COLUMNS('a')",
    "getenv('HOME')",
    "current_setting('threads')",
    "a.repeat(9)",
    "CAST(a AS INTEGER[])",
    "upper(a ORDER BY (SELECT 1))",
    "now()",
    "current_date",
    "random()",
    "sum(a)",
    "row_number() OVER ()",
  ])("reaches nothing but its record: %s", async (text) => {
    await expect(evaluator.parse(text)).rejects.toMatchObject({ code: "EXPRESSION_INVALID" });
  });

  it.each([
    "repeat(a, 1000000000)",
    "lpad(a, 1000000000, 'x')",
    "printf('%999999999d', 1)",
    "levenshtein(a, a)",
    "list_transform([1], lambda x: x)",
    "replace(a, 'x', a)",
    "regexp_matches(a, a)",
    "a LIKE '%a_%a%a%a%b'",
    nested(9, (inner) => `replace(${inner}, 'x', 'xxxxxxxxxx')`),
    nested(9, (inner) => `regexp_replace(${inner}, '', 'xxxxxxxxxx', 'g')`),
    nested(40, (inner) => `nullif(${inner}, 'x')`),
    nested(40, (inner) => `(${inner} BETWEEN true AND true)`),
    nested(40, (inner) => `CASE ${inner} WHEN 1 THEN 1 WHEN 2 THEN 2 END`),
    nested(900, (inner) => `abs(${inner})`),
  ])("cannot ask for unbounded memory or time: %#", async (text) => {
    await expect(evaluator.parse(text)).rejects.toMatchObject({ code: "EXPRESSION_INVALID" });
  });

  it("fails on a record that is too long for it, and on no other", async () => {
    const options = computing({ b: "regexp_replace(a, 'x*y|x', '', 'g')" });
    const result = await load(`a,n\nxz,1\n${"x".repeat(200_000)},2\nzx,3\n`, options);
    expect([last(result), result.rejects.map(({ row }) => row)]).toEqual([["z", "z"], [3]]);
  });

  it("stops an import whose results would fill the memory", async () => {
    const text = `a,n\n${repeat(16_000, () => "x,1\n")}`;
    await expect(load(text, computing({ b: `a || '${"y".repeat(9000)}'` }))).rejects.toMatchObject({
      code: "EXPRESSION_TOO_COSTLY",
    });
  });

  it("leaves little of the database's memory taken, after many with long results", async () => {
    for (let n = 0; n < 8; n++) {
      const expression = {
        text: `a || '${"y".repeat(2000 + n)}'`,
        inputs: [{ name: "a", type: { type: "text" as const } }],
      };
      const columns = [new TextEncoder().encode(Array(3000).fill("x").join("\u0001"))];
      await evaluator.evaluate([{ expression, rows: 3000, separator: 1, columns }]);
    }
    const taken = await database.query("SELECT sum(memory_usage_bytes) FROM duckdb_memory()");
    expect(Number(taken.value(0, 0))).toBeLessThan(150e6);
  });

  it("is stopped by the database when one call takes too long", async () => {
    expect(Number((await database.query("SELECT current_setting('max_execution_time')")).value(0, 0))).toBe(30_000);
    const expression = {
      text: nested(20, (inner) => `sha256(${inner})`),
      inputs: [{ name: "a", type: { type: "text" } }],
    };
    const call = (rows: number) => {
      const columns = [new TextEncoder().encode(Array.from({ length: rows }, (_, n) => n).join("\u0001"))];
      return { expression, rows, separator: 1, columns } as Parameters<typeof runCall>[1];
    };
    const impatient = new ExpressionDatabase(100);
    await expect(runCall(impatient, call(300_000))).rejects.toMatchObject({ code: "EXPRESSION_TOO_COSTLY" });
    expect((await runCall(database, call(1))).bytes).toHaveLength(65);
  });

  it("stops an import when the calls for one chunk take over a minute together", async () => {
    const rules = [{ when: "c = 'none'", reason: "none" }];
    const { plan } = await load("a,n\nx,1\n", computing({ b: "upper(a)", c: "lower(b)" }, { rules }));
    const convert = (spentMs: number) =>
      convertChunk(
        plan,
        { index: 0, bytes: Buffer.from("x,1\n"), firstRow: 2, records: 1, bytesRead: 0, skippedLines: 0 },
        1,
        async (calls) => (await evaluator.evaluate(calls)).map(({ bytes }) => ({ bytes, spentMs })),
      );
    expect(await convert(19_900)).toMatchObject({ read: 1 });
    await expect(convert(20_100)).rejects.toMatchObject({ code: "EXPRESSION_TOO_COSTLY" });
  });

  it.each([
    "CASE a WHEN 'x' THEN CASE WHEN a = '' THEN 1 END WHEN 'y' THEN 2 END",
    "CAST(a AS DATE) + INTERVAL 1 DAY",
    "split_part(a, '-', 2) NOT IN ('好，', 'it''s; --')",
    "extract(year FROM strptime(a, '%Y%m%d'))",
    "a ILIKE '%x%' OR TRY_CAST(a AS DECIMAL(10, 2)) IS NULL",
  ])("may be %s", async (text) => {
    expect(await evaluator.resultType({ text, inputs: [{ name: "a", type: { type: "text" } }] })).not.toBeNull();
  });
});
