import { writeLogs } from "./data";
import { compare, heading, median, mediansInTurns, report, settle } from "./measure";
import { apply, assertHolds, command, discard, inFresh, type Rig, stores } from "./rig";

export const computed = [
  { name: "level", expression: "lower(level)" },
  { name: "item", expression: "replace(path, '/api/v1/items/', '')" },
  { name: "cost", expression: "duration * 0.25" },
];

export async function computedColumns(rig: Rig): Promise<void> {
  heading("Three computed columns over 2M rows, against the plain import (median of 3, in turns)");
  const sample = writeLogs(rig.file("logs.csv"), { rows: rig.scaled(2e6) });
  for (const store of stores) {
    const peaksMb = { computed: [] as number[], plain: [] as number[] };
    const timeWith = (kind: keyof typeof peaksMb): Promise<number> =>
      inFresh(rig, store, async (installation) => {
        await apply(installation, { name: "d", columns: kind === "computed" ? computed : [] });
        await settle(sample.file);
        const run = await command(installation, "import", sample.file, "--into", "d");
        await assertHolds(installation, "d", sample);
        peaksMb[kind].push(run.peakMb);
        return run.time;
      });
    const [withColumns, plain] = await mediansInTurns(
      () => timeWith("computed"),
      () => timeWith("plain"),
    );
    compare(store, withColumns!, plain!, { slower: 1.5 });
    const [withMb, withoutMb] = [median(peaksMb.computed), median(peaksMb.plain)];
    report(
      `${store}, peak memory with and without`,
      `${withMb} and ${withoutMb} MB, ${(withMb / withoutMb).toFixed(2)}x`,
    );
  }
  discard(sample);
}
