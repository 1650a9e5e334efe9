import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { createInstallation, type Installation } from "@/test/support/installation";
import { runSql } from "@/test/support/servers";
import type { Sample } from "./data";
import { busySeconds, median, report, seconds, settle } from "./measure";

export type StoreName = "mysql" | "embedded";
export const stores: StoreName[] = ["mysql", "embedded"];

/** Makes a command tell its peak memory and its processor time as it ends. */
const REPORT_USAGE = `--import=data:text/javascript,${encodeURIComponent(
  'process.on("exit", () => console.error("usage", JSON.stringify(process.resourceUsage())))',
)}`;

/** The processor times are the command's, and that of all else on the machine, which is mostly the database. */
export type Cost = { time: number; peakMb: number; ownCpu: number; otherCpu: number };

export interface Rig {
  servers: { mysqlUrl: string; redisUrl: string };
  isMariadb: boolean;
  /** Whether the server allows LOAD DATA LOCAL, to Millrace and to its peers. */
  localInfile: boolean;
  /** A number of rows, multiplied by `--scale`. */
  scaled(rows: number): number;
  file(name: string): string;
}

/** Runs `work` on an empty installation, and removes it afterwards. */
export async function inFresh<T>(
  rig: Rig,
  store: StoreName,
  work: (installation: Installation) => Promise<T>,
): Promise<T> {
  const installation = await createInstallation(store === "mysql" ? rig.servers : {});
  try {
    // The first command creates the tables, which must stay out of the timings.
    await installation.run("dataset", "list");
    return await work(installation);
  } finally {
    await installation.remove();
  }
}

export async function onEachStore(
  rig: Rig,
  work: (store: StoreName, installation: Installation) => Promise<void>,
): Promise<void> {
  for (const store of stores) await inFresh(rig, store, (installation) => work(store, installation));
}

/** Times a whole command. */
export async function command(installation: Installation, ...args: string[]): Promise<Cost> {
  const [start, busyBefore] = [performance.now(), busySeconds()];
  const { status, stdout, stderr } = await installation.launch(args, { NODE_OPTIONS: REPORT_USAGE }).ended;
  assert.equal(status, 0, stdout + stderr);
  const time = (performance.now() - start) / 1000;
  const usage: NodeJS.ResourceUsage = JSON.parse([...stderr.matchAll(/usage (\{.*\})/g)].at(-1)![1]!);
  const ownCpu = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { time, peakMb: Math.round(usage.maxRSS / 1024), ownCpu, otherCpu: busySeconds() - busyBefore - ownCpu };
}

export function reportCpu(costs: Cost[]): void {
  const [own, other] = [median(costs.map(({ ownCpu }) => ownCpu)), median(costs.map(({ otherCpu }) => otherCpu))];
  report("  processor time of the command, and of all else", `${own.toFixed(1)} s, ${other.toFixed(1)} s`);
}

export async function assertHolds(
  installation: Installation,
  dataset: string,
  { rows, sum }: Sample,
  column: string = "status",
): Promise<void> {
  const [stored] = await installation.json("summary", dataset, "--measure", "count", "--measure", `sum:${column}`);
  assert.deepEqual(Object.values((stored as { rows: object[] }).rows[0]!).map(Number), [rows, sum]);
}

/** Imports into a fresh installation, checks what arrived, and throws it away. */
export function timeImport(rig: Rig, store: StoreName, sample: Sample, ...options: string[]): Promise<Cost> {
  return inFresh(rig, store, async (installation) => {
    await settle(sample.file);
    const measured = await command(installation, "import", sample.file, "--into", "d", ...options);
    await assertHolds(installation, "d", sample);
    return measured;
  });
}

export async function apply(installation: Installation, definition: object): Promise<void> {
  await command(installation, "dataset", "apply", installation.file("definition.json", JSON.stringify(definition)));
}

type Columns = Record<string, string>;

export async function runPeer(
  name: string,
  file: string,
  columns: Columns,
  target: string,
): Promise<{ time: number; stdout: string }> {
  let stdout = "";
  await settle(file);
  const args = [path.join(import.meta.dirname, "peers.js"), name, file, Object.keys(columns).join(","), target];
  const time = await seconds(async () => ({ stdout } = await promisify(execFile)(process.execPath, args)));
  return { time, stdout };
}

/** One table with an auto-increment key and an index on the time, as a one-off script would make it. */
export async function createPlainTable(url: string, columns: Columns, more: string = ""): Promise<void> {
  const declared = Object.entries(columns).map(([name, type]) => `${name} ${type}`);
  const time = Object.keys(columns).find((name) => columns[name]!.startsWith("DATETIME"));
  await runSql(
    url,
    `CREATE TABLE plain (serial BIGINT AUTO_INCREMENT PRIMARY KEY, ${declared.join(",")}, KEY (${time}) ${more}) CHARACTER SET utf8mb4`,
  );
}

/** Runs a peer on each sample in turn, into one plain table, and gives the times. */
export async function timeMysqlPeer(
  rig: Rig,
  name: string,
  columns: Columns,
  samples: Sample[],
  { more = "", summed = "status" } = {},
): Promise<number[]> {
  const { mysqlUrl } = rig.servers;
  const url = `${mysqlUrl}/peer`;
  await runSql(mysqlUrl, "CREATE DATABASE peer");
  await createPlainTable(url, columns, more);
  const times: number[] = [];
  for (const { file, rows, sum } of samples) {
    times.push((await runPeer(name, file, columns, url)).time);
    const [stored] = await runSql(url, `SELECT COUNT(*) AS n, SUM(${summed}) AS total FROM plain`);
    assert.deepEqual(Object.values(stored!).map(Number), [rows, sum]);
  }
  await runSql(mysqlUrl, "DROP DATABASE peer");
  return times;
}

export function discard(...samples: Array<Pick<Sample, "file">>): void {
  for (const { file } of samples) fs.rmSync(file);
}
