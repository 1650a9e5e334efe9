import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type Connection, createConnection } from "mysql2/promise";
import type { Installation } from "@/test/support/installation";
import { HALF_YEAR_MS, type Sample, START_MS, writeLogs } from "./data";
import { searchInBrowser } from "./explorer";
import { compare, heading, median, mediansInTurns, report, seconds, settle } from "./measure";
import { cases, compareOn, dataset, filters, firstPage, rowsOf, shards } from "./questions";
import { command, discard, inFresh, type Rig } from "./rig";
import { serve, type Web } from "./web";

const MAX_WAIT_MS = 600_000;
const HOUR_MS = 3_600_000;
/** A person takes at least this long between seeing an import end and asking a question. */
const REACTION_MS = 250;
/** The cache has begun to copy an import by then. */
const BUILDING_MS = 1500;
const LARGE_FILES = 10;

function reportAtMost(work: string, value: number, limit: number, unit: string): void {
  report(`${work} (at most ${limit}${unit})`, `${value}${unit}${value > limit ? " MISSED" : ""}`);
}

/** Waits until the cache holds so many rows of a dataset, and gives its size. */
export async function untilCached(web: Web, name: string, wantedRows: number): Promise<number> {
  for (const deadline = Date.now() + MAX_WAIT_MS; ; await sleep(100)) {
    const { state, bytes, rows } = await web.get("GET /datasets/:dataset/cache", { dataset: name });
    if (rows >= wantedRows || state === "unneeded") return bytes;
    assert.ok(Date.now() < deadline, `The cache holds only ${rows} rows.`);
  }
}

async function importThroughServer(installation: Installation, { file }: Sample, name: string): Promise<number> {
  await settle(file);
  return (await command(installation, "import", file, "--into", name)).time;
}

async function reportSize(peer: Connection, bytes: number): Promise<void> {
  await peer.query(`ANALYZE TABLE ${shards.join()}`);
  const sizes = `SELECT SUM(data_length + index_length) FROM information_schema.tables
    WHERE table_schema = DATABASE() AND table_name LIKE 'd\\_2026%'`;
  const share = Math.ceil((100 * bytes) / Number(await rowsOf(peer, sizes)));
  reportAtMost(`its ${Math.round(bytes / 2 ** 20)} MB, as a share of the shards'`, share, 25, "%");
}

/** Gives Millrace's time for a filter. */
async function askAll(web: Web, peer: Connection, { file }: Pick<Sample, "file">, rows: number): Promise<number> {
  await settle(file);
  // The first question opens DuckDB and verifies the pieces.
  report("the first question", await seconds(() => firstPage("level:WARN", "").ours(web)));
  const times: number[] = [];
  for (const each of cases) times.push(await compareOn(web, peer, each));
  const middle = { dataset, sort: "path", page: Math.ceil(rows / 100) };
  report("the middle page sorted by a text", await seconds(() => web.get("GET /datasets/:dataset/rows", middle)));
  return times[0]!;
}

/** The first question after each of some imports of an hour's rows. */
async function afterSmallImports(rig: Rig, installation: Installation, web: Web, peer: Connection): Promise<number> {
  const times: number[] = [];
  for (const [index, question] of filters(399).entries()) {
    const hour = { rows: 1400, seed: 2 + index, startMs: START_MS + HALF_YEAR_MS - HOUR_MS, spanMs: HOUR_MS };
    const small = writeLogs(rig.file("hour.csv"), hour);
    await importThroughServer(installation, small, dataset);
    await sleep(REACTION_MS);
    let answer = "";
    times.push(await seconds(async () => (answer = String(await question.ours(web)))));
    assert.equal(answer, String(await question.theirs(peer)));
    discard(small);
  }
  return median(times);
}

/** Times an import that begins while the one before is being cached, which is when the cache could slow one. */
function secondImport(rig: Rig, first: Sample, sample: Sample, env: Record<string, string>): Promise<number> {
  return inFresh(rig, "mysql", async (installation) => {
    await serve(installation, env);
    await settle(sample.file);
    await importThroughServer(installation, first, "first");
    await sleep(BUILDING_MS);
    return (await command(installation, "import", sample.file, "--into", "second")).time;
  });
}

export async function columnCache(rig: Rig): Promise<void> {
  const sample = writeLogs(rig.file("cached.csv"), { rows: rig.scaled(6e6) });
  heading(`The column cache, on MySQL with ${sample.rows} rows`);
  await inFresh(rig, "mysql", async (installation) => {
    const web = await serve(installation);
    const peer = await createConnection(installation.env.DATABASE_URL);
    const importing = await importThroughServer(installation, sample, dataset);
    let bytes = 0;
    const building = await seconds(async () => (bytes = await untilCached(web, dataset, sample.rows)));
    compare("until it is ready, against the import", building, importing, { slower: 1 });
    await reportSize(peer, bytes);
    const before = await askAll(web, peer, sample, sample.rows);
    const after = await afterSmallImports(rig, installation, web, peer);
    // Times this short vary by about a fifth.
    compare("the first filter after a small import, against one before", after, before, { slower: 1.2 });
    report("in Chromium, from Enter to the last facet", await searchInBrowser(web, dataset));
    reportAtMost("the server's peak memory, with the import", web.peakMb(), 1024, " MB");
    peer.destroy();
  });
  discard(sample);
}

export async function importBesideCache(rig: Rig): Promise<void> {
  heading("An import of 6M rows that begins while 2M are being cached (median of 3, in turns)");
  const [first, sample] = [2e6, 6e6].map((rows) => writeLogs(rig.file(`${rows}.csv`), { rows: rig.scaled(rows) }));
  const [on, off] = await mediansInTurns(
    () => secondImport(rig, first!, sample!, {}),
    () => secondImport(rig, first!, sample!, { MILLRACE_CACHE_GB: "0" }),
  );
  compare("against one with the cache off", on!, off!, { slower: 1.05 });
  discard(first!, sample!);
}

/** The same six months with ten times the rows. Only one file is on the disk at a time. */
export async function largeColumnCache(rig: Rig): Promise<void> {
  const [rows, spanMs, file] = [rig.scaled(6e6), HALF_YEAR_MS / LARGE_FILES, rig.file("cached.csv")];
  heading(`The column cache, on MySQL with ${LARGE_FILES * rows} rows`);
  await inFresh(rig, "mysql", async (installation) => {
    let importing = 0;
    for (let index = 0; index < LARGE_FILES; index++) {
      writeLogs(file, { rows, seed: 1 + index, startMs: START_MS + index * spanMs, spanMs });
      importing += (await command(installation, "import", file, "--into", dataset)).time;
    }
    const web = await serve(installation);
    const peer = await createConnection(installation.env.DATABASE_URL);
    let bytes = 0;
    const building = await seconds(async () => (bytes = await untilCached(web, dataset, LARGE_FILES * rows)));
    compare("until it is ready, against the imports", building, importing, { slower: 1 });
    await reportSize(peer, bytes);
    await askAll(web, peer, { file }, LARGE_FILES * rows);
    report("in Chromium, from Enter to the last facet", await searchInBrowser(web, dataset));
    reportAtMost("the server's peak memory", web.peakMb(), 1024, " MB");
    peer.destroy();
  });
  discard({ file });
}
