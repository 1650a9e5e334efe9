import assert from "node:assert/strict";
import { createReadStream, createWriteStream, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { logColumns, type LogShape, type Sample, writeLogs } from "./data";
import { compare, heading, mediansInTurns, report } from "./measure";
import { type Cost, discard, reportCpu, type Rig, runPeer, stores, timeImport, timeMysqlPeer } from "./rig";

async function timeReadCsv(rig: Rig, { file, rows, sum }: Sample): Promise<number> {
  const { time, stdout } = await runPeer("readCsv", file, logColumns, rig.file("peer.duckdb"));
  assert.deepEqual(stdout.split(",").map(Number), [rows, sum]);
  rmSync(rig.file("peer.duckdb"));
  return time;
}

export async function csvImports(rig: Rig): Promise<void> {
  heading("A CSV file of 5M rows into MySQL, whole command (median of 3, in turns)");
  const sample = writeLogs(rig.file("logs.csv"), { rows: rig.scaled(5e6) });
  const costs: Cost[] = [];
  const [ours, peer] = await mediansInTurns(
    async () => (costs.push(await timeImport(rig, "mysql", sample)), costs.at(-1)!.time),
    async () => (await timeMysqlPeer(rig, rig.localInfile ? "loadData" : "inserts", logColumns, [sample]))[0]!,
  );
  if (rig.localInfile) compare("against LOAD DATA", ours!, peer!, { faster: rig.isMariadb ? 1.8 : 1.5 });
  else compare("with local_infile off, against batched inserts", ours!, peer!, { faster: 1.7 });
  reportCpu(costs);
  discard(sample);
}

export async function embeddedImports(rig: Rig): Promise<void> {
  heading("A CSV file of 5M rows into the built-in store, whole command (median of 3, in turns)");
  const sample = writeLogs(rig.file("logs.csv"), { rows: rig.scaled(5e6) });
  const costs: Cost[] = [];
  const [ours, peer] = await mediansInTurns(
    async () => (costs.push(await timeImport(rig, "embedded", sample)), costs.at(-1)!.time),
    () => timeReadCsv(rig, sample),
  );
  compare("against read_csv", ours!, peer!, { slower: 2 });
  reportCpu(costs);
  discard(sample);
}

export async function spellings(rig: Rig): Promise<void> {
  heading("Other spellings of 5M rows, against the plain file (median of 3, in turns)");
  const rows = rig.scaled(5e6);
  const plain = writeLogs(rig.file("logs.csv"), { rows });
  async function against(name: string, sample: Sample, ...options: string[]): Promise<void> {
    for (const store of stores) {
      const [other, usual] = await mediansInTurns(
        async () => (await timeImport(rig, store, sample, ...options)).time,
        async () => (await timeImport(rig, store, plain)).time,
      );
      compare(`${store}, ${name}`, other!, usual!, { slower: 1.4 });
    }
  }
  await against("a zone with summer time", plain, "--zone", "Europe/Berlin");
  const shapes: Record<string, Partial<LogShape>> = {
    GBK: { encoding: "gbk" },
    "every cell quoted": { quoted: true },
    "times in random order": { shuffled: true },
  };
  for (const [name, shape] of Object.entries(shapes))
    await against(name, writeLogs(rig.file("other.csv"), { rows, ...shape }));
  const packed = { ...plain, file: rig.file("other.csv") };
  await pipeline(createReadStream(plain.file), createGzip({ level: 1 }), createWriteStream(packed.file));
  await against("gzip", packed);
  discard(plain, packed);
}

export async function memory(rig: Rig): Promise<void> {
  heading("Peak memory of an import (512 MB on MySQL, 1 GB embedded; 10M at most 1.3x of 1M)");
  const samples = [1e6, 1e7].map((rows) => writeLogs(rig.file(`logs-${rows}.csv`), { rows: rig.scaled(rows) }));
  for (const store of stores) {
    const peaks: number[] = [];
    for (const sample of samples) peaks.push((await timeImport(rig, store, sample)).peakMb);
    report(`${store}, 1M and 10M rows`, `${peaks.join(" and ")} MB, ${(peaks[1]! / peaks[0]!).toFixed(2)}x`);
  }
  discard(...samples);
}
