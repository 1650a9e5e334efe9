import { expect, onTestFinished } from "vitest";
import { createCluster } from "../support/cluster";
import { counts, lines, timeOf } from "../support/csv";

export const ROWS = 30_000;
export const file = `at,n\n${lines(ROWS, (i) => `${timeOf(i, 100)},${i}`)}`;

/** Tiny chunks make a small file take seconds, so that a fault can be aimed at the middle of it. */
export async function slowCluster(servers, settings = {}) {
  // A chunk takes DuckDB at least twice as long as it takes MySQL.
  const chunkBytes = servers.mysqlUrl ? "1500" : "3000";
  const cluster = await createCluster(servers, { MILLRACE_CHUNK_BYTES: chunkBytes, ...settings });
  onTestFinished(() => cluster.remove());
  return cluster;
}

export async function expectLoadedOnce(cluster, id) {
  const end = await cluster.ended(id);
  expect(end).toMatchObject({ state: "done", counts: counts({ read: ROWS, inserted: ROWS }) });
  expect([await cluster.count("d"), await cluster.count("d", "n:>=0")]).toEqual([ROWS, ROWS]);
  // A second plan would mean that it started over, rather than going on from its receipts.
  expect(end.progress.stages.filter(({ stage }) => stage === "planning")).toHaveLength(1);
}
