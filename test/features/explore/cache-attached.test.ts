import fs from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { readRowSource } from "@/lib/features/datasets/attached-source";
import { cacheBuilderOf, columnCacheOf } from "@/lib/features/datasets/column-cache";
import { readRows, Scratch } from "@/lib/store";
import { segmentsOf } from "@/lib/store/cache/attached-copies";
import * as diskSpace from "@/lib/store/cache/disk-space";
import { createApplication } from "../../support/application";
import { eventually } from "../../support/programs";
import { describeStores, servers } from "../../support/stores";
import { attach } from "./attached/attach";

const { signal } = new AbortController();
const table = (name, key) => `CREATE TABLE ${name} (id INT ${key}, at DATETIME, seen TIMESTAMP NULL, day DATE,
  who VARCHAR(20) CHARACTER SET latin1, n DECIMAL(8,2), f FLOAT, bits BIT(3), raw BLOB, KEY (at));`;
const times = ["2026-01-31 23:59:59", "2026-02-01 00:00:00", "2026-03-29 02:30:00", "0000-00-00 00:00:00", null];
const rows = (count, from) =>
  Array.from({ length: count }, (_, index) => {
    const n = from + index;
    const [at, who] = [times[n % 5], ["ann", "Ann ", "É", "é", "", null][n % 6]];
    return [n, at, at, at?.slice(0, 10), who, n / 4 - 3, n / 10, n % 8, `b${n % 3}`];
  });

describe.skipIf(!servers)("the column cache of attached tables", () =>
  describeStores("against the server", (m) => {
    async function open(time) {
      const app = await createApplication(servers.mysqlUrl);
      await app.sql(table("t_2026_01", "AUTO_INCREMENT PRIMARY KEY") + table("t_2026_02", "PRIMARY KEY"));
      await app.sql("INSERT INTO t_2026_01 VALUES ?; INSERT INTO t_2026_02 VALUES ?", [rows(40, 1), rows(30, 100)]);
      const ask = await attach(m, app, "t_{yyyy}_{MM}", { time, zone: "Europe/Berlin" });
      const cache = Object.assign(columnCacheOf(m.services), { minRows: 0 });
      const source = () => readRowSource(m.services, ask.dataset, signal);
      async function check() {
        while (await cacheBuilderOf(m.services).checkAttached(await source(), signal));
      }
      return { app, ask, cache, source, check };
    }

    test.each(["at", "seen", "day", null])("gives the same answers, with %s as the time", async (time) => {
      const { app, ask, cache, check } = await open(time);
      const errors = vi.spyOn(cache.options, "onError");
      const bounds = time ? { from: "2026-02-01", to: "2026-03-29" } : {};
      const questions = [
        ["rows", { where: "who:é OR f:1.1 OR raw:0x6231", size: 9, page: 2 }],
        ["rows", { where: "n:>0 seen:>2026-02-01", ...bounds }],
        ["histogram", { where: "NOT bits:3" }],
        ...["who", "at", "seen", "f", "raw"].map((column) => ["facet", { column }]),
        ["summary", { by: ["who", time ? "time:day" : "day"], measure: ["sum:n", "max:seen", "avg:id"], ...bounds }],
        ["summary", { by: [time ? "time:hour" : "bits"], measure: ["distinct:who"] }],
      ];
      async function answers(areCached) {
        await ask("outline", { fresh: true });
        if (areCached) await check();
        const all = [];
        for (const [route, input] of questions) {
          const hits = cache.hits;
          all.push({ ...(await ask(route, input)), publish: undefined });
          if (route !== "histogram" || time) expect(cache.hits > hits, JSON.stringify(input)).toBe(areCached);
        }
        return all;
      }
      const before = await answers(false);
      expect(await answers(true)).toEqual(before);
      expect((await ask("cache")).state).toBe("ready");

      // No count changes. The table is copied again once it has stayed the same between two checks.
      await app.sql("UPDATE t_2026_01 SET who = 'new' WHERE id % 2");
      const after = await answers(false);
      expect(after).not.toEqual(before);
      await check();
      expect((await ask("cache")).state).toBe("partial");
      expect(await answers(true)).toEqual(after);
      expect(errors.mock.calls).toEqual([]);
    });

    test("keeps its copy of a table that only grows through recounts, and settles the table once it rests", async () => {
      const { app, ask, check } = await open("at");
      const recount = () => ask("outline", { fresh: true }).then(check);
      const segments = async () => segmentsOf(await readRowSource(m.services, ask.dataset, signal), "2026_02").length;
      await recount();
      const files = () =>
        columnCacheOf(m.services)
          .of(ask.dataset)
          .folder.list()
          .map(({ file }) => file);
      const before = files();
      cacheBuilderOf(m.services).graceMs = 0;
      for (const total of [1, 2]) {
        await app.sql("INSERT INTO t_2026_01 (at, n) VALUES ('2026-02-01 00:00:01', 77)");
        await recount();
        expect(files()).toEqual(expect.arrayContaining(before));
        expect([await segments(), (await ask("rows", { where: "n:77" })).total]).toEqual([3, total]);
      }
      await recount();
      expect([await segments(), (await ask("rows", { where: "n:77" })).total]).toEqual([2, 2]);
    });

    test("serves top values of a table that is being inserted into, by copying its newest rows first", async () => {
      const { app, ask, cache, check } = await open("at");
      await check();
      await app.sql("INSERT INTO t_2026_01 (at, who) VALUES ('2026-02-01 00:00:01', 'late')");
      await eventually("the insert", async () => (await ask("rows")).total === 71);
      const hits = cache.hits;
      const cached = await ask("facet", { column: "who" });
      expect(cache.hits).toBe(hits + 1);
      expect(cached.values).toContainEqual({ value: "late", rows: 1 });
      expect(await ask("facet", { column: "who", fresh: true })).toEqual(cached);
      expect(cache.hits).toBe(hits + 1);
    });

    test.each([
      ["the disk", "hasFreeDisk", false],
      ["the cache", "usedBytes", Infinity],
    ])("leaves a question about the newest rows to the server while %s is full", async (_, measure, full) => {
      const { app, ask, cache, check } = await open("at");
      await check();
      await app.sql("INSERT INTO t_2026_01 (at, who) VALUES ('2026-02-01 00:00:01', 'late')");
      await eventually("the insert", async () => (await ask("rows")).total === 71);
      const spy = vi.spyOn(diskSpace, measure).mockReturnValue(full);
      onTestFinished(() => spy.mockRestore());
      const state = () => [cache.hits, cache.of(ask.dataset).folder.list()];
      const before = state();
      expect((await ask("facet", { column: "who" })).values).toContainEqual({ value: "late", rows: 1 });
      expect(state()).toEqual(before);
    });

    test("fetches what it lacks into temporary files, which go afterwards", async () => {
      const { app, ask, cache, source, check } = await open("at");
      await check();
      await app.sql("INSERT INTO t_2026_01 (at, n) VALUES ('2026-02-01 00:00:01', 77)");
      for (const fresh of [false, true]) {
        await ask("outline", { fresh });
        const origin = await source();
        const fields = origin.layout.columns.filter(({ name }) => name === "n");
        const read = async (snapshot) => {
          const scan = { snapshot, month: "2026_02", ranges: [{}], filter: null };
          const values = await snapshot.store.read(signal, (session) => readRows(session, scan, fields, {}));
          return values.map(Number).sort();
        };
        const copied = await Scratch.use(cache, signal, async (scratch) =>
          read(await scratch.rowsOf(origin, { fields })),
        );
        expect(copied).toEqual(await read(origin));
        if (fresh) expect(copied).toContain(77);
      }
      expect(fs.readdirSync(m.services.folder.temp).filter((name) => name.startsWith("copy-"))).toEqual([]);
    });
  }),
);
