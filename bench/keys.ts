import { logColumns, type Sample, writeLogs } from "./data";
import { compare, heading, median, report, settle } from "./measure";
import { assertHolds, command, discard, inFresh, type Rig, type StoreName, stores, timeMysqlPeer } from "./rig";

const ROUNDS = 3;

/** The time of each sample's import into one dataset, and then that of undoing the second. */
function timeKeyed(rig: Rig, store: StoreName, samples: Sample[]): Promise<number[]> {
  return inFresh(rig, store, async (installation) => {
    const times: number[] = [];
    for (const sample of samples) {
      await settle(sample.file);
      times.push((await command(installation, "import", sample.file, "--into", "d", "--key", "id")).time);
      await assertHolds(installation, "d", sample);
    }
    times.push((await command(installation, "imports", "undo", "2")).time);
    await assertHolds(installation, "d", samples[0]!);
    return times;
  });
}

export async function keyedImports(rig: Rig): Promise<void> {
  heading(`1M rows with a key, against batched upserts (median of ${ROUNDS}, in turns)`);
  const samples = [1, 2].map((seed) => writeLogs(rig.file(`keyed-${seed}.csv`), { rows: rig.scaled(1e6), seed }));
  const rounds: Record<StoreName | "peer", number[][]> = { peer: [], mysql: [], embedded: [] };
  for (let round = 0; round < ROUNDS; round++) {
    rounds.peer.push(await timeMysqlPeer(rig, "upserts", logColumns, samples, { more: ", UNIQUE (id)" }));
    for (const store of stores) rounds[store].push(await timeKeyed(rig, store, samples));
  }
  const medianOf = (name: keyof typeof rounds, step: number): number =>
    median(rounds[name].map((times) => times[step]!));
  for (const store of stores) {
    for (const [step, work] of ["new keys", "all replaced"].entries())
      compare(`${store}, ${work}`, medianOf(store, step), medianOf("peer", step), { faster: 1.4 });
    report(`${store}, undo of the second`, medianOf(store, 2));
  }
  discard(...samples);
}
