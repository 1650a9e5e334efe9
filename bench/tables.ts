import assert from "node:assert/strict";
import { runSql } from "@/test/support/servers";
import { logColumns, type Sample, writeLogs } from "./data";
import { compare, heading, mediansInTurns, report, settle } from "./measure";
import { apply, command, createPlainTable, discard, inFresh, type Rig, runPeer } from "./rig";
import { serve } from "./web";

const KEYED = ", UNIQUE (id)";
const BAD_EVERY = 10_000;

/** A table as Millrace and its peer both find it. */
interface Table {
  more?: string;
  fill?(url: string): Promise<unknown>;
}

/** Gives the time of loading a sample into the table at `url`. */
type Loader = (url: string, sample: Sample) => Promise<number>;

/** Makes the table anew, and checks that all but the `rejected` records arrive. Rows from `fill` count if they have a status. */
async function timeInto(rig: Rig, table: Table, load: Loader, sample: Sample, rejected: number = 0): Promise<number> {
  const { mysqlUrl } = rig.servers;
  const url = `${mysqlUrl}/application`;
  await runSql(mysqlUrl, "CREATE DATABASE application");
  await createPlainTable(url, logColumns, table.more);
  await table.fill?.(url);
  const time = await load(url, sample);
  const [stored] = await runSql(url, "SELECT COUNT(status) AS n, SUM(status) AS total FROM plain");
  assert.equal(Number(stored!.n), sample.rows - rejected);
  if (rejected === 0) assert.equal(Number(stored!.total), sample.sum);
  await runSql(mysqlUrl, "DROP DATABASE application");
  return time;
}

function peer(name: string): Loader {
  return async (url, { file }) => (await runPeer(name, file, logColumns, url)).time;
}

export async function tableImports(rig: Rig): Promise<void> {
  heading("Into an attached table, whole command (median of 3, in turns)");
  const [plain, against] = rig.localInfile ? [peer("loadData"), "LOAD DATA"] : [peer("inserts"), "batched inserts"];
  const peaks: number[] = [];
  /** With `serving`, the command hands the file to a running server, as the wizard and sources do. */
  function millrace({ serving = false, options = [] as string[] } = {}): Loader {
    return (url, { file }) =>
      inFresh(rig, "mysql", async (installation) => {
        await apply(installation, { name: "d", table: { url, name: "plain", writable: true } });
        if (serving) await serve(installation);
        await settle(file);
        const { time, peakMb } = await command(installation, "import", file, "--into", "d", ...options);
        peaks.push(peakMb);
        return time;
      });
  }

  const rows = rig.scaled(5e6);
  const bad = Math.floor(rows / BAD_EVERY);
  const clean = writeLogs(rig.file("logs.csv"), { rows });
  const overlong = writeLogs(rig.file("overlong.csv"), { rows, overlongEvery: BAD_EVERY });
  const [theirs, ours, served, withRejects] = await mediansInTurns(
    () => timeInto(rig, {}, plain, clean),
    () => timeInto(rig, {}, millrace(), clean),
    () => timeInto(rig, {}, millrace({ serving: true }), clean),
    () => timeInto(rig, {}, millrace(), overlong, bad),
  );
  compare(`5M clean rows, against ${against}`, ours!, theirs!, { faster: 0.95 });
  compare("the same, while Millrace's server runs", served!, theirs!, { faster: 0.95 });
  compare("5M, 1 in 10,000 too long, against the same", withRejects!, theirs!, { faster: 0.7 });

  const ids = Array.from({ length: bad }, (_, index) => `(${(index + 1) * BAD_EVERY})`);
  const taken: Table = { more: KEYED, fill: (url) => runSql(url, `INSERT INTO plain (id) VALUES ${ids.join()}`) };
  // LOAD DATA LOCAL skips the duplicates. Batched inserts would fail on them, so those get an empty table.
  const [keyedTheirs, withDuplicates] = await mediansInTurns(
    () => (rig.localInfile ? timeInto(rig, taken, plain, clean, bad) : timeInto(rig, { more: KEYED }, plain, clean)),
    () => timeInto(rig, taken, millrace(), clean, bad),
  );
  compare(`5M with a key, 1 in 10,000 a duplicate, against ${against}`, withDuplicates!, keyedTheirs!, { faster: 0.7 });
  discard(clean, overlong);

  const [earlier, later] = [1, 2].map((seed) => writeLogs(rig.file(`${seed}.csv`), { rows, seed }));
  const full: Table = { more: KEYED, fill: (url) => plain(url, earlier!) };
  const [upserts, replaced] = await mediansInTurns(
    () => timeInto(rig, full, peer("upserts"), later!),
    () => timeInto(rig, full, millrace({ options: ["--on-duplicate", "replace"] }), later!),
  );
  compare("5M rows, all replaced, against batched upserts", replaced!, upserts!, { faster: 1 });
  discard(earlier!, later!);
  report("peak memory (at most 512 MB)", `${Math.max(...peaks)} MB`);
}
