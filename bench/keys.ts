import { logColumns, type Sample, writeLogs } from "./data";
import { compare, heading, median, report, settle } from "./measure";
import {
  assertHolds,
  command,
  type Cost,
  discard,
  inFresh,
  reportCpu,
  type Rig,
  type StoreName,
  stores,
  timeMysqlPeer,
} from "./rig";

const ROUNDS = 3;

/** The cost of each sample's import into one dataset, and then that of undoing the second. */
function timeKeyed(rig: Rig, store: StoreName, samples: Sample[]): Promise<Cost[]> {
  return inFresh(rig, store, async (installation) => {
    const costs: Cost[] = [];
    for (const sample of samples) {
      await settle(sample.file);
      costs.push(await command(installation, "import", sample.file, "--into", "d", "--key", "id"));
      await assertHolds(installation, "d", sample);
    }
    costs.push(await command(installation, "imports", "undo", "2"));
    await assertHolds(installation, "d", samples[0]!);
    return costs;
  });
}

export async function keyedImports(rig: Rig): Promise<void> {
  heading(`1M rows with a key, against batched upserts (median of ${ROUNDS}, in turns)`);
  const samples = [1, 2].map((seed) => writeLogs(rig.file(`keyed-${seed}.csv`), { rows: rig.scaled(1e6), seed }));
  const peer: number[][] = [];
  const rounds: Record<StoreName, Cost[][]> = { mysql: [], embedded: [] };
  for (let round = 0; round < ROUNDS; round++) {
    peer.push(await timeMysqlPeer(rig, "upserts", logColumns, samples, { more: ", UNIQUE (id)" }));
    for (const store of stores) rounds[store].push(await timeKeyed(rig, store, samples));
  }
  for (const store of stores) {
    const costsOf = (step: number): Cost[] => rounds[store].map((costs) => costs[step]!);
    const timeOf = (step: number): number => median(costsOf(step).map(({ time }) => time));
    for (const [step, work] of ["new keys", "all replaced"].entries()) {
      compare(`${store}, ${work}`, timeOf(step), median(peer.map((times) => times[step]!)), { faster: 1.4 });
      reportCpu(costsOf(step));
    }
    report(`${store}, undo of the second`, timeOf(2));
  }
  discard(...samples);
}
