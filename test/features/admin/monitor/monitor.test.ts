import fc from "fast-check";
import { DateTime } from "luxon";
import { expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { throughput } from "@/lib/features/admin/monitor/throughput";
import { timeline, withoutIdleTime } from "@/lib/features/admin/monitor/timeline";
import { explainWaits } from "@/lib/runtime/jobs/activity";
import { defineJob } from "@/lib/runtime/jobs/define-job";
import { historyAfterRetry, historyOf, RunHistory } from "@/lib/runtime/jobs/history";
import { waitForJob } from "@/lib/runtime/jobs/queue";
import { describeStores } from "../../../support/stores";

it("names what each job waits for", () => {
  const job = (id, lane, state, worker = null) => ({ id, kind: "import", lane, state, worker });
  const open = [
    job(1, "a", "running", "w"),
    job(2, "b", "running", "dead"),
    job(3, "a", "queued"),
    job(4, "a", "queued"),
    job(5, "c", "queued"),
    job(6, "d", "queued"),
  ];
  const locks = ["a", "c"].map((lane) => ({ lane, worker: "w" }));
  expect(Object.fromEntries(explainWaits(open, { workers: [{ id: "w" }], locks }))).toEqual({
    2: { on: "takeover" },
    3: { on: "job", id: 1, kind: "import", ahead: 1 },
    4: { on: "job", id: 1, kind: "import", ahead: 2 },
    5: { on: "lock", worker: "w" },
    6: { on: "freeWorker" },
  });
  expect(explainWaits([job(6, "d", "queued")], { workers: [], locks: [] }).get(6)).toEqual({ on: "noWorker" });
});

it("draws a throughput whose area is the rows loaded", () => {
  const steps = fc.array(fc.tuple(fc.nat(5000), fc.nat(100_000)), { minLength: 2, maxLength: 240 });
  fc.assert(
    fc.property(steps, (added) => {
      const samples = [[1_800_000_000_000, 0]];
      for (const [ms, rows] of added) samples.push([samples.at(-1)[0] + ms, samples.at(-1)[1] + rows]);
      fc.pre(samples.at(-1)[0] > samples[0][0]);
      const points = throughput(samples);
      const area = points.reduce((sum, { rowsPerSecond }) => sum + (rowsPerSecond * points[0].ms) / 1000, 0);
      expect(Math.round(area)).toBe(samples.at(-1)[1]);
    }),
    { seed: 1 },
  );
});

it("records a job's stops, counts only its runs, and takes an outage for one pause", () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  let job = { state: "queued", startedAt: null, history: null };
  function run(fromMs, toMs, state, end = (history) => history.soFar()) {
    vi.setSystemTime(fromMs);
    const history = new RunHistory(job);
    vi.setSystemTime(toMs);
    job = { state, startedAt: new Date(0), finishedAt: new Date(), history: end(history) };
  }
  run(0, 10, "cancelled");
  vi.setSystemTime(1000);
  job = { ...job, state: "queued", history: historyAfterRetry(job) };
  run(1100, 1120, "running");
  run(2000, 2030, "queued", (history) => history.paused(true));
  for (const atMs of [3000, 4000]) run(atMs, atMs + 5, "queued", (history) => history.paused(false));
  run(5000, 5040, "done");

  const { events, workedMs } = historyOf(job);
  expect(workedMs).toBe(100);
  const stages = [1, 3001, 5001].map((at) => ({ stage: "loading", at }));
  expect(
    timeline(stages, events)
      .map(({ name, at }) => `${name} ${at}`)
      .join(", "),
  ).toBe(
    "loading 1, cancelled 10, retried 1000, resumed 1100, crashed 1120, resumed 2000, paused 2030, resumed 5000, loading 5001",
  );
  const samples = [1, 9, 5001, 5039].map((at, rows) => [at, rows]);
  expect(withoutIdleTime(samples, events).map(([at]) => at)).toEqual([1, 9, 9, 47]);
});

describeStores("the monitor", (m) => {
  it("counts a day's rows in the reader's zone, without undone imports", async () => {
    const dataset = m.newName();
    const [kept, undone] = [await m.load(dataset, "n\n1\n2\n3\n"), await m.load(dataset, "n\n4\n")];
    await m.api("POST /imports/:id/undo", { id: undone.id });
    const late = DateTime.utc().minus({ days: 3 }).set({ hour: 18, minute: 16 });
    await m.services.catalog.job.update({ where: { id: kept.id }, data: { finishedAt: late.toJSDate() } });

    const busyDays = async (zone) => (await m.api("GET /monitor/days", { zone })).days.filter(({ imports }) => imports);
    expect(await busyDays("UTC")).toEqual([{ day: late.toISODate(), imports: 1, rows: 3 }]);
    expect(await busyDays("Asia/Kathmandu")).toEqual([
      { day: late.plus({ days: 1 }).toISODate(), imports: 1, rows: 3 },
    ]);
    expect((await m.api("GET /monitor/imports/:id", { id: undone.id })).undone.by).toBe("command line");
  });

  it("counts imports by state within a dataset, and lists failures", async () => {
    const dataset = m.newName();
    for (const text of ["n\n1\n", "n\n1\n", "n\n2\n"]) await m.load(dataset, text);
    const failed = await m.load(dataset, "");
    const board = await m.api("GET /monitor/imports", { dataset, state: ["done"] });
    expect(board).toMatchObject({ total: 2, byState: { done: 2, skipped: 1, failed: 1 } });
    expect(board.setup.redis === null).toBe(m.store === "embedded");
    expect((await m.api("GET /monitor")).failures).toMatchObject({ total: 1, first: [{ id: failed.id }] });
  });

  it("counts a failure only until later work or a person resolves it", async () => {
    const dataset = m.newName();
    const open = async () =>
      (await m.api("GET /monitor")).failures.first.filter((work) => work.dataset === dataset).map(({ id }) => id);
    const expectOpen = (...jobs) => expect.poll(open).toEqual(jobs.map(({ id }) => id));
    const load = (file, text) => m.load(dataset, text, { file });
    await m.api("POST /datasets", {
      definition: { name: dataset, columns: [{ name: "n", type: "integer" }], key: ["n"] },
    });
    const first = await load("first.csv", "n,v\n1,a\n");
    await load("second.csv", "n,v\n1,b\n");
    await expect(m.api("POST /imports/:id/undo", { id: first.id })).rejects.toThrow();
    await expectOpen();

    await load("a.csv", "n,v\nx,x\n");
    const [again, junk] = [await load("copy.csv", "n,v\nx,x\n"), await load("junk.csv", "n,v\ny,y\n")];
    await expectOpen(junk, again);
    const fixed = await load("copy.csv", "n,v\n2,x\n");
    await expectOpen(junk);
    expect(await m.api("GET /imports/:id", { id: again.id })).toMatchObject({ resolved: true, resolvedBy: fixed.id });

    await m.api("POST /jobs/:id/dismiss", { id: junk.id });
    await expectOpen();
    await expect(m.api("POST /jobs/:id/dismiss", { id: fixed.id })).rejects.toMatchObject({ kind: "conflict" });
    await m.api("POST /imports/:id/retry", { id: junk.id });
    await m.api("GET /imports/:id", { id: junk.id, waitMs: 30_000 });
    await expectOpen(junk);
    const { id } = await m.api("DELETE /datasets/:dataset", { dataset, yes: true });
    await m.api("GET /jobs/:id", { id, waitMs: 30_000 });
    await expectOpen();
  });

  it.runIf(m.store === "mysql")("counts a failed delivery once, for as long as it holds its import up", async () => {
    const dataset = m.newName();
    await m.query(`CREATE TABLE ${dataset}_target (n INTEGER PRIMARY KEY)`);
    await m.query(`INSERT INTO ${dataset}_target VALUES (1)`);
    await m.api("POST /datasets", {
      definition: {
        name: dataset,
        afterImport: `INSERT INTO ${dataset}_target SELECT n FROM ${dataset} WHERE _import = :import`,
      },
    });
    const { id } = await m.load(dataset, "n\n1\n");
    async function openAfterRetry() {
      const retry = await m.api("POST /datasets/:dataset/after-import/retry", { dataset });
      await m.api("GET /jobs/:id", { id: retry.id, waitMs: 30_000 });
      return async () => (await m.api("GET /monitor")).failures.first.filter((work) => work.dataset === dataset);
    }
    await expect.poll(await openAfterRetry()).toMatchObject([{ id, delivery: "failed" }]);
    await m.query(`DELETE FROM ${dataset}_target`);
    await expect.poll(await openAfterRetry()).toEqual([]);
  });

  it("warns of rejects only while some are open, and again after a replay is undone", async () => {
    const dataset = m.newName();
    await m.api("POST /datasets", { definition: { name: dataset, columns: [{ name: "n", type: "integer" }] } });
    const { id } = await m.load(dataset, "n\n1\nx\ny\n", { maxRejects: "100%" });
    async function expectOpen(importId, count) {
      const { openRejects, warnings } = await m.api("GET /monitor/imports/:id", { id: importId });
      expect([openRejects, warnings.map(({ message }) => parseInt(message))]).toEqual([count, count ? [count] : []]);
    }
    async function correct(n) {
      const replay = await m.api("POST /imports/:id/rejects/correct", { id, row: 3, cells: { n } });
      return m.api("GET /imports/:id", { id: replay.id, waitMs: 30_000 });
    }
    await expectOpen(id, 2);
    await m.api("POST /imports/:id/rejects/dismiss", { id, rows: [4] });
    const wrong = await correct("z");
    await expectOpen(wrong.id, 1);
    const right = await correct("3");
    for (const each of [id, wrong.id]) await expectOpen(each, 0);
    await m.api("POST /imports/:id/undo", { id: right.id });
    await expectOpen(id, 1);
  });

  it("says how many of an import's rows retention will delete", async () => {
    const dataset = m.newName();
    const today = DateTime.utc().toISODate();
    await m.load(dataset, `day,n\n${today},1\n`);
    const { definition } = await m.api("GET /datasets/:dataset/definition", { dataset });
    await m.api("POST /datasets", { definition: { ...definition, retainMonths: 2 } });
    expect((await m.load(dataset, `day,n\n${today},2\n`)).warnings).toEqual([]);
    const { warnings } = await m.load(dataset, `day,n\n2020-01-01,3\n2020-02-01,4\n${today},5\n`);
    expect(warnings).toMatchObject([{ code: "ROWS_NOT_KEPT", details: { rows: 2 } }]);
  });

  it("retries other work, as far as its kind, its age and the role allow", async () => {
    const dataset = m.newName();
    const loaded = await m.load(dataset, "n\n1\n");
    async function failedJob(kind) {
      const job = { input: {}, lane: `dataset:${dataset}`, dataset, startedBy: "test" };
      const { id } = await defineJob(kind, { input: z.unknown() }).enqueue(m.services, job);
      await m.services.catalog.job.update({ where: { id }, data: { state: "failed", finishedAt: new Date() } });
      return id;
    }
    const retry = (id) => m.services.api.call("POST /jobs/:id/retry", { id }, { id: "o", name: "o", role: "operator" });
    await expect(retry(await failedJob("drop"))).rejects.toMatchObject({ code: "FORBIDDEN" });
    await expect(retry(loaded.id)).rejects.toMatchObject({ code: "JOB_ACTION_UNAVAILABLE" });

    const change = await failedJob("change");
    await m.api("POST /datasets", { definition: { name: dataset, allowRepeats: true } });
    await expect(m.api("POST /jobs/:id/retry", { id: change })).rejects.toMatchObject({ code: "JOB_OUTDATED" });

    const id = await failedJob("purge");
    await retry(id);
    await waitForJob(m.services, id, new AbortController().signal);
    expect((await m.api("GET /jobs", { dataset, state: "done" })).jobs).toMatchObject([{ id, kind: "purge" }]);
  });

  it("imports the demo only into a new dataset", async () => {
    const dataset = m.newName();
    const { id } = await m.api("POST /demo", { dataset, rows: 3000 });
    const done = await m.api("GET /imports/:id", { id, waitMs: 30_000 });
    expect(done).toMatchObject({ state: "done", counts: { read: 3000, inserted: 3000 }, warnings: [] });
    expect(done.months.length).toBeGreaterThanOrEqual(6);
    await expect(m.api("POST /demo", { dataset, rows: 10 })).rejects.toMatchObject({ code: "DEMO_DATASET_EXISTS" });
  });
});
