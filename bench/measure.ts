import { execFileSync } from "node:child_process";
import { createReadStream } from "node:fs";
import os from "node:os";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";

const idleMs = (): number => os.cpus().reduce((sum, { times }) => sum + times.idle, 0) / os.cpus().length;

/** Of all cores together, since the machine started. */
export const busySeconds = (): number =>
  os.cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0) / 1000;

/** Gives every contender the same start: the last run's writes and clean-up are over, and the file is in memory. */
export async function settle(file: string): Promise<void> {
  execFileSync("sync");
  for (let tries = 0, idle = 0; tries < 30 && idle < 0.9; tries++) {
    const before = idleMs();
    await sleep(500);
    idle = (idleMs() - before) / 500;
  }
  await finished(createReadStream(file, { highWaterMark: 1 << 20 }).resume());
}

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)]!;
}

export const median = (values: number[]): number => percentile(values, 0.5);

/** The median time of `work` over the inputs, one after another. */
export async function medianSeconds<T>(inputs: T[], work: (input: T) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (const input of inputs) times.push(await seconds(() => work(input)));
  return median(times);
}

/** The median of three runs of each. They take turns, because a machine's speed drifts. */
export async function mediansInTurns(...runs: Array<() => Promise<number>>): Promise<number[]> {
  const times = runs.map((): number[] => []);
  for (let round = 0; round < 3; round++) for (const [index, run] of runs.entries()) times[index]!.push(await run());
  return times.map(median);
}

export const formatSeconds = (time: number): string =>
  time < 1 ? `${(time * 1000).toPrecision(3)} ms` : `${time.toPrecision(3)} s`;

export function line(cells: string[]): void {
  console.log(cells.map((cell, index) => (index === 0 ? cell.padEnd(66) : cell.padStart(10))).join(" "));
}

export function heading(title: string): void {
  console.log();
  line([title, "Millrace", "peer", "ratio", "must"]);
}

export function report(work: string, value: number | string): void {
  line([`  ${work}`, typeof value === "number" ? formatSeconds(value) : value]);
}

/** `faster` is how many times as fast Millrace must be; `slower`, how many times as long it may take. */
export function compare(work: string, ours: number, peer: number, must: { faster: number } | { slower: number }): void {
  const [ratio, met, bound] =
    "faster" in must
      ? [peer / ours, peer / ours >= must.faster, `≥ ${must.faster}`]
      : [ours / peer, ours / peer <= must.slower, `≤ ${must.slower}`];
  line([
    `  ${work}`,
    formatSeconds(ours),
    formatSeconds(peer),
    `${ratio.toFixed(ratio < 10 ? 2 : 0)}x`,
    bound,
    met ? "" : "MISSED",
  ]);
}
