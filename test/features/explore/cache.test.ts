import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { buildCache } from "@/jobs/column-cache";
import { queueRetention } from "@/jobs/retain";
import { noTimeColumn } from "@/lib/core/query/errors";
import { cacheBuilderOf, columnCacheOf } from "@/lib/features/datasets/column-cache";
import { waitForJob } from "@/lib/runtime/jobs/queue";
import { Writer } from "@/lib/store";
import { createInstallation } from "../../support/installation";
import { eventually } from "../../support/programs";
import { openMillrace, servers } from "../../support/stores";
import { drive } from "../lookups/drive";
import { httpService } from "../lookups/http-service";
import { defineItems } from "./fixtures";
import { condition, jsonLinesOf, period, sampleItems } from "./model";

const SEED = Number(process.env.SEED ?? 1);
const SEEDS = Number(process.env.SEEDS ?? 1);
const { signal } = new AbortController();

function question(zone: string, isTimed: boolean) {
  const bound = isTimed ? fc.option(period(zone), { nil: undefined, freq: 2 }) : fc.constant(undefined);
  const column = fc.constantFrom("level", "note", "status", "amount", "day", "ok", "at", "city", "_import");
  const groups = [
    "level",
    "ok",
    "amount",
    "city",
    "at",
    ...(isTimed ? ["time:hour", "time:day", "time:month", "time:week", "time:minute"] : []),
  ];
  const measures = [
    "count",
    "sum:amount",
    "avg:status",
    "distinct:note",
    "p95:amount",
    "max:at",
    "min:level",
    "min:day",
  ];
  const asked = fc.oneof(
    fc.record({
      route: fc.constant("rows"),
      page: fc.constantFrom(1, 2),
      size: fc.constant(7),
      sort: fc.constantFrom(undefined, "note", "-amount", "-at"),
    }),
    fc.record({ route: fc.constant("histogram"), by: fc.constantFrom(undefined, "level") }),
    fc.record({ route: fc.constant("facet"), column, limit: fc.constantFrom(3, 100) }),
    fc.record({
      route: fc.constant("summary"),
      by: fc.subarray(groups, { maxLength: 2 }),
      measure: fc.shuffledSubarray(measures, { minLength: 1, maxLength: 3 }),
    }),
  );
  return fc.tuple(asked, fc.option(condition(zone), { freq: 3 }), bound, bound).map(([what, where, a, b]) => {
    const [from, to] = a && b && a.start > b.start ? [b, a] : [a, b];
    return { ...what, where: where?.text, from: from?.text, to: to?.text };
  });
}

describe.skipIf(!servers)("the column cache", () => {
  const [m, direct] = [{} as any, {} as any];
  const { apply, enrich, undo } = drive(m);
  let cache, errors;

  beforeAll(async () => {
    const installation = await createInstallation(servers);
    Object.assign(m, await openMillrace(installation));
    Object.assign(direct, await openMillrace({ env: { ...installation.env, MILLRACE_CACHE_GB: "0" } }));
    cache = Object.assign(columnCacheOf(m.services), { minRows: 0 });
    errors = vi.spyOn(cache.options, "onError");
    cacheBuilderOf(m.services).graceMs = 0;
  });
  afterAll(async () => {
    await Promise.all([m.services?.close(), direct.services?.close()]);
    await m.installation?.remove();
  });

  const build = () => buildCache(m.services, signal);
  const status = (dataset) => m.api("GET /datasets/:dataset/cache", { dataset });
  const filesOf = (dataset) =>
    cache
      .of(dataset)
      .folder.list()
      .map(({ file }) => file);
  const settle = async () => {
    for (let job; (job = await m.services.catalog.job.findFirst({ where: { finishedAt: null } }));)
      await waitForJob(m.services, job.id, signal);
  };
  afterEach(async () => {
    for (const { name } of await m.services.catalog.dataset.findMany())
      await m.api("DELETE /datasets/:dataset", { dataset: name, yes: true });
    await settle();
  });
  const change = async (dataset, edit) => {
    const definition = await m.api("GET /datasets/:dataset", { dataset });
    await m.api("POST /datasets", { definition: { ...definition, ...edit(definition) }, yes: true });
    await settle();
  };

  /** Returns whether the cache took part. */
  async function expectSame(dataset, { route, ...input }: any) {
    const hits = cache.hits;
    const ask = ({ api }) => api(`GET /datasets/:dataset/${route}`, { dataset, ...input }).catch(({ code }) => code);
    const [ours, theirs] = [await ask(m), await ask(direct)];
    const comparable = (answer) => (typeof answer === "string" ? answer : { ...answer, publish: undefined });
    expect(comparable(ours), JSON.stringify({ route, ...input })).toEqual(comparable(theirs));
    expect(ours).not.toBe("INTERNAL");
    return cache.hits > hits;
  }

  const shapes = {
    "no key": { zone: "Europe/Berlin" },
    "a key": { zone: "Australia/Adelaide", key: ["id"] },
    "a key and no time": { zone: "UTC", key: ["id"], time: null },
  };
  const steps = ["small", "small", "small", "undo", "swap", "pass", "retype", "column", "retain", "damage", "delete"];
  const cases = Object.keys(shapes).flatMap((name, index) =>
    Array.from({ length: SEEDS }, (_, run) => [name, 3 * (SEED + run) + index] as const),
  );

  test.each(cases)("gives MySQL's answers through every change, with %s (seed %i)", async (name, seed) => {
    const shape = shapes[name];
    const isTimed = shape.time !== null;
    let cities = 0;
    const { url } = await httpService((level) => ({ city: `${level} ${cities}` }));
    const lookups = [{ match: "level", add: { city: "city" }, when: "after", from: { type: "http", url } }];
    const dataset = await defineItems(m, { ...shape, lookups });
    const imports: number[] = [];
    async function load(rows, more = {}, options = {}) {
      const file = 100 * seed + imports.length;
      const ids = fc.sample(fc.noBias(fc.nat(400)), { seed: file, numRuns: rows });
      const items = sampleItems(rows, file).map((item, index) => ({ ...item, id: ids[index], ...more }));
      const loaded = await m.load(dataset, jsonLinesOf(items), { file: "items.jsonl", force: true, ...options });
      expect(loaded.state).toBe("done");
      imports.push(loaded.id);
    }
    const actions = {
      small: () => load(6),
      undo: () =>
        load(9)
          .then(build)
          .then(() => undo(imports.at(-1))),
      swap: () =>
        load(9)
          .then(build)
          .then(() => load(5, {}, { replaces: imports.at(-1) })),
      pass: () => (cities++, enrich(dataset, true)),
      retype: () =>
        change(dataset, ({ columns }) => ({
          columns: columns.map((each) => (each.name === "status" ? { name: "status", type: "decimal" } : each)),
        })),
      column: () => load(4, { extra: "new" }),
      async retain() {
        if (!isTimed) return;
        const now = new Date();
        await change(dataset, () => ({ retainMonths: 12 * (now.getUTCFullYear() - 2026) + now.getUTCMonth() + 1 }));
        await queueRetention(m.services);
        await settle();
        await change(dataset, () => ({ retainMonths: null }));
      },
      damage() {
        for (const file of filesOf(dataset)) {
          const bytes = fs.readFileSync(file);
          bytes[bytes.length >> 3] ^= 1;
          fs.writeFileSync(file, bytes);
        }
      },
      delete: () => fs.rmSync(path.join(m.installation.env.MILLRACE_DATA, "cache"), { recursive: true, force: true }),
    };

    await load(200);
    await settle();
    await build();
    const [order] = fc.sample(fc.shuffledSubarray(steps, { minLength: steps.length }), { seed, numRuns: 1 });
    const questions = fc.sample(fc.noBias(question(shape.zone, isTimed)), { seed, numRuns: 4 * steps.length });
    let served = 0;
    for (const [index, step] of order.entries()) {
      await actions[step]();
      // Each row is a group, and the limit keeps an earlier result from being used.
      const everything = { route: "summary", by: ["_import", "_row"], measure: ["max:city", "sum:status"] };
      for (const [turn, next] of [settle, build].entries()) {
        await expectSame(dataset, { ...everything, limit: 1000 + 3 * index + turn });
        await next();
      }
      expect(await expectSame(dataset, { ...everything, limit: 1002 + 3 * index }), step).toBe(true);
      for (const each of questions.splice(0, 4)) served += Number(await expectSame(dataset, each));
    }
    expect(served).toBeGreaterThan(2 * steps.length);
    expect(errors.mock.calls).toEqual([]);
  });

  const day = (month, text) => `at,word\n2026-${month}-01 10:00:00,${text}\n`;
  const words = (limit = 10) => ({ route: "facet", column: "word", limit });

  test("adds a small piece for a small import, merges such pieces, and keeps other months through an undo", async () => {
    const d = m.newName();
    await m.load(d, `${day("01", "a")}2026-02-01 10:00:00,b\n`);
    expect(await status(d)).toMatchObject({ state: "building", bytes: 0 });
    await build();
    const [january, february] = filesOf(d);
    let last;
    for (let file = 1; file <= 5; file++) {
      last = await m.load(d, day("02", `w${file}`));
      expect(await expectSame(d, words())).toBe(true);
      expect(filesOf(d)).toHaveLength(2 + file);
    }
    expect(filesOf(d)).toContain(february);
    await build();
    expect(filesOf(d)).toHaveLength(2);
    expect(await expectSame(d, words(11))).toBe(true);
    await undo(last.id);
    await build();
    expect(filesOf(d)).toEqual([january, expect.any(String)]);
    const bytes = filesOf(d).reduce((sum, file) => sum + fs.statSync(file).size, 0);
    expect(await status(d)).toEqual({ state: "ready", rows: 6, totalRows: 6, bytes });
    await m.api("DELETE /datasets/:dataset", { dataset: d, yes: true });
    await settle();
    await build();
    expect(filesOf(d)).toEqual([]);
  });

  test("keeps the newest months that fit its limit", async () => {
    const d = m.newName();
    await m.load(d, "at,word\n2031-01-01 10:00:00,a\n2031-02-01 10:00:00,a\n");
    await build();
    const [{ maxBytes }, [, february]] = [cache.options, filesOf(d)];
    cache.options.maxBytes = fs.statSync(february).size + 10;
    for (const _ of [1, 2]) await build();
    expect(filesOf(d)).toEqual([february]);
    expect(await status(d)).toMatchObject({ state: "partial", rows: 1 });
    cache.options.maxBytes = maxBytes;
    await build();
    expect((await status(d)).state).toBe("ready");
  });

  test("copies awkward values exactly, and leaves to MySQL what DuckDB would fold or add up otherwise", async () => {
    const d = m.newName();
    const texts = ["", " ", "a\0b", "x\r\ny\r", '""', "\\N", "NULL", "😀", "长".repeat(200_000), null];
    const line = (word, index) =>
      `{"at":"2026-01-01 10:00:00.00000${index % 10}","word":${JSON.stringify(word)},"f":${1.1 ** (index * 300 - 900)},"big":${"9".repeat(30)}.5}`;
    await apply({ name: d, columns: [{ name: "f", type: "float" }] });
    await m.load(d, texts.map(line).join("\n"), { file: "a.jsonl" });
    await build();
    expect(await expectSame(d, words(20))).toBe(true);
    expect(await expectSame(d, { route: "summary", by: ["word", "f"], measure: ["max:at", "sum:big"] })).toBe(true);
    expect(await expectSame(d, { route: "summary", measure: ["sum:f"] })).toBe(false);
    await m.load(d, day("02", "\ufeffa"));
    expect(await expectSame(d, { route: "summary", by: ["word"], from: "2026-02-01" })).toBe(true);
    await m.load(d, "at,word\n2026-01-01 11:00:00,𐐀ẞᲐ\n2026-01-01 11:00:01,𐐨ßა\n");
    await expectSame(d, { ...words(20), to: "2026-01-31" });
    for (const where of ["word:𐐨ßა", "ẞ", "ß"]) await expectSame(d, { route: "rows", where });
  });

  test("does not use a month that a lookup was rewriting when its process died", async () => {
    const d = m.newName();
    let city = "old";
    const { url } = await httpService(() => ({ city }));
    await apply({
      name: d,
      lookups: [{ match: "word", add: { city: "city" }, when: "after", from: { type: "http", url } }],
    });
    await m.load(d, day("01", "a"));
    await settle();
    await build();
    city = "new";
    const { commit } = Writer.prototype;
    const dying = vi.spyOn(Writer.prototype, "commit").mockImplementation(function (this: Writer, next, work) {
      return next.epoch ? Promise.reject(noTimeColumn(d)) : commit.call(this, next, work);
    });
    await enrich(d, true).finally(() => dying.mockRestore());
    await build();
    expect(await m.query(`SELECT city FROM ${d}`)).toEqual([{ city: "new" }]);
    expect(await expectSame(d, { route: "facet", column: "city" })).toBe(false);
    await enrich(d);
    await build();
    expect(await expectSame(d, { route: "facet", column: "city" })).toBe(true);
  });

  test("is built by a worker, which may be killed at any moment", async () => {
    const d = m.newName();
    const rows = Array.from({ length: 60_000 }, (_, n) => `2027-0${1 + (n % 6)}-01 10:00:00,w${n % 7}\n`);
    await m.load(d, `at,word\n${rows.join("")}`);
    const first = m.installation.launch(["worker"]);
    await eventually("a first piece", () => filesOf(d).length > 0);
    first.kill("SIGKILL");
    await first.ended;
    await expectSame(d, words());
    await cacheBuilderOf(m.services).build({ signal, datasets: [{ name: d, isAttached: false }] });
    expect(await expectSame(d, words(11))).toBe(true);
  });
});
