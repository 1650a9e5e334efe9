import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { getDataset } from "@/lib/features/datasets/datasets";
import { previewTableImport } from "@/lib/features/imports/tables/preview";
import { describeStores, servers } from "../../../support/stores";
import { attachWritable, counts, lines } from "./writable";

const KEYED = `CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, code VARCHAR(8) NOT NULL UNIQUE, n INT, kept INT DEFAULT 0);
  INSERT INTO t (code, n, kept) VALUES ('a', 1, 1), ('b', 2, 1)`;

/** Takes the records one by one. The table ignores letter case. */
function model(records: Array<[string, number]>, policy: string) {
  const [rows, written] = [
    new Map([
      ["a", "1|1"],
      ["b", "2|1"],
    ]),
    new Set<string>(),
  ];
  const result = counts(records.length, 0);
  for (const [code, n] of records) {
    const key = code.toLowerCase();
    const before = rows.get(key);
    if (before && policy !== "replace") result[policy === "skip" ? "duplicates" : "rejected"]++;
    else {
      result[written.has(key) ? "duplicates" : before ? "updated" : "inserted"]++;
      rows.set(key, `${n}|${before?.at(-1) ?? 0}`);
      written.add(key);
    }
  }
  return { counts: result, rows: [...rows].map((row) => row.join("|")).sort() };
}

describe.skipIf(!servers)("an attached table's keys", () =>
  describeStores(
    "in short chunks",
    (m) => {
      it.each(["reject", "skip", "replace"])(
        "under %s give the result of taking records one by one",
        async (onDuplicate) => {
          const app = await attachWritable(m, KEYED, { onDuplicate });
          const record = fc.tuple(fc.constantFrom(..."aAbcCdefghijk"), fc.nat(99));
          for (const records of fc.sample(fc.array(record, { minLength: 1, maxLength: 40, size: "max" }), {
            seed: 1,
            numRuns: 4,
          })) {
            await app.sql(`DROP TABLE t; ${KEYED}`);
            const done = await app.load(`code,n\n${records.join("\n")}\n`);
            const rows = await app.rows("SELECT LOWER(code), n, kept FROM t ORDER BY 1");
            expect({ counts: done.counts, rows, error: done.error }).toEqual(model(records, onDuplicate));
          }
        },
      );

      it.each(["reject", "skip", "replace"])(
        "that rise are compared under %s as any others are",
        async (onDuplicate) => {
          const table = "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, k BIGINT UNIQUE, n INT)";
          const app = await attachWritable(m, table, { onDuplicate });
          const rising = fc
            .uniqueArray(fc.nat(60), { minLength: 1, maxLength: 50, size: "max" })
            .map((keys) => keys.sort((a, b) => a - b));
          for (const [stored, first, second] of fc.sample(fc.noBias(fc.tuple(rising, rising, rising)), {
            seed: 1,
            numRuns: 4,
          })) {
            await app.sql(`DELETE FROM t; INSERT INTO t (k, n) VALUES ${stored.map((key) => `(${key}, -1)`)}`);
            const keys = [...first, ...second];
            const done = await app.load(`k,n\n${lines(keys.length, (n) => `${keys[n]},${n}`)}`);
            const all = [...new Set([...stored, ...keys])].sort((a, b) => a - b);
            const kept = (key) =>
              onDuplicate === "replace" ? keys.lastIndexOf(key) : stored.includes(key) ? -1 : keys.indexOf(key);
            expect(await app.rows("SELECT k, n FROM t ORDER BY k")).toEqual(all.map((key) => `${key}|${kept(key)}`));
            const inserted = all.length - stored.length;
            const updated = onDuplicate === "replace" ? new Set(keys).size - inserted : 0;
            const others = { [onDuplicate === "reject" ? "rejected" : "duplicates"]: keys.length - inserted - updated };
            expect(done.counts).toEqual({ ...counts(keys.length, inserted, updated), ...others });
            expect(await app.rejects(done)).toHaveLength(done.counts.rejected);
          }
        },
      );

      it("must be chosen from if the file fills several, and the others never change a row", async () => {
        const app = await attachWritable(m, KEYED, { onDuplicate: "replace" });
        const file = "id,code,n\n1,b,5\n2,z,6\n7,x,7\n8,x,8\n";
        expect((await app.load(file)).error).toMatchObject({
          code: "TABLE_KEY_NEEDED",
          details: { keys: expect.arrayContaining([["id"], ["code"]]) },
        });
        const done = await app.load("id,code,n\n1,a,5\n3,B,6\n7,x,7\n8,x,8\n", { key: ["id"] });
        expect(await app.rejects(done)).toEqual([
          "3 code: duplicate of a unique key: code",
          "5 code: duplicate of a unique key: code",
        ]);
        expect(await app.rows("SELECT id, code, n FROM t ORDER BY id")).toEqual(["1|a|5", "2|b|2", "7|x|7"]);
      });

      it("let a file without the required columns change rows, but add none", async () => {
        const app = await attachWritable(m, KEYED, { onDuplicate: "replace" });
        const done = await app.load("id,n\n1,5\n9,6\n");
        expect(await app.rejects(done)).toEqual(["3 null: a new row needs a column that the file lacks: code"]);
        expect(await app.rows("SELECT code, n FROM t ORDER BY id")).toEqual(["a|5", "b|2"]);
      });

      it("are tried in a preview, which writes nothing", async () => {
        const app = await attachWritable(m, KEYED);
        const { definition } = await getDataset(m.services.catalog, app.dataset);
        const preview = (text: string) => {
          const file = { path: m.installation.file("a.csv", text), name: "a.csv" };
          return previewTableImport(
            m.services,
            { file, definition, layout: null, maxColumns: 1000 },
            AbortSignal.timeout(30_000),
          );
        };
        const { rejects, rows, tried, table } = await preview("code,n\nA,1\nmuch-too-long,2\nc,3\nc,4\n");
        expect([rejects.map(({ row }) => row), rows.map(({ row }) => row), tried, table!.key]).toEqual([
          [2, 3, 5],
          [4],
          4,
          ["code"],
        ]);
        const asked = await preview("kode,n\nA,1\n");
        expect([asked.problem!.code, asked.table!.columns.map(({ headers }) => headers)]).toEqual([
          "TABLE_COLUMNS_UNMATCHED",
          [[], [], ["n"], []],
        ]);
        expect([await app.rows("SHOW TABLES"), await app.rows("SELECT COUNT(*) FROM t")]).toEqual([["t"], ["2"]]);
      });

      it("if there are none, give way to the guard against repeats", async () => {
        const app = await attachWritable(m, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT, note TEXT)");
        const file = (count: number, note = "x") => `n,note\n${lines(count, (n) => `${n},${note}`)}`;
        const first = await app.load(file(30));
        expect((await app.load(file(30))).state).toBe("skipped");
        for (const count of [30, 100])
          expect((await app.load(file(count).replaceAll(",", ";"))).error.message).toContain(
            `since import ${first.id}`,
          );
        expect((await app.load(file(30, "y"))).counts).toEqual(counts(30, 30));
        expect((await app.load(file(40))).counts).toEqual(counts(10, 10));
        expect((await app.load(file(30), { force: true })).counts).toEqual(counts(30, 30));
        expect(await app.rows("SELECT COUNT(*) FROM t")).toEqual(["100"]);
      });
    },
    { MILLRACE_CHUNK_BYTES: "60" },
  ),
);

describe.skipIf(!servers)("an attached table's keys", () =>
  describeStores("in a long chunk", (m) => {
    it("replace wide rows a few at a time, and leave out the one that the server refuses", async () => {
      const app = await attachWritable(
        m,
        `CREATE TABLE t (k INT PRIMARY KEY, note VARCHAR(16000));
        INSERT INTO t (k) VALUES ${Array.from({ length: 400 }, (_, n) => `(${n})`)};
        CREATE TRIGGER fussy BEFORE UPDATE ON t FOR EACH ROW
          IF NEW.k = 200 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'not this one'; END IF`,
        { onDuplicate: "replace" },
      );
      const done = await app.load(`k,note\n${lines(410, (n) => `${n},new ${n}`)}`);
      expect(done.counts).toEqual(counts(410, 10, 399, 0, 1));
      expect(await app.rows("SELECT k FROM t WHERE NOT note <=> CONCAT('new ', k)")).toEqual(["200"]);
    });

    it.each([
      ["INT", (n) => String(n * 3)],
      ["BIGINT UNSIGNED", (n) => String(2n ** 63n + BigInt(n))],
      ["VARCHAR(20) CHARACTER SET gbk", (n) => `单${"aB"[n % 2]}${n}`],
      ["DATETIME(3)", (n) => new Date(Date.UTC(2026, 0, 1) + n).toISOString().slice(0, 23).replace("T", " ")],
    ])("of the type %s are found without a refused insert, among few stored rows and many", async (type, keyOf) => {
      const app = await attachWritable(m, `CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, k ${type} UNIQUE)`);
      const stored = Array.from({ length: 110 }, (_, n) => `('${keyOf(n * 11).toLowerCase()}')`);
      await app.sql(`INSERT INTO t (k) VALUES ${stored}`);
      expect((await app.load(`k\n${lines(1200, keyOf)}`)).counts).toEqual(counts(1200, 1090, 0, 0, 110));
      // A statement that is rolled back would have used up numbers.
      expect(await app.rows("SELECT MAX(id) FROM t")).toEqual(["1200"]);
      expect((await app.load(`k\n${lines(1300, (n) => keyOf(1299 - n))}`)).counts).toEqual(
        counts(1300, 100, 0, 0, 1200),
      );
    });
  }),
);
