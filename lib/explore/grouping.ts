import { longestTexts } from "@/lib/store/query/scan";
import type { Grouping } from "@/lib/store/query/groups";
import type { Field } from "./columns";
import { scansOf, tallyOf, versionOf } from "./counting";
import { fromEachShard, readInLane, remembered } from "./reading-room";
import type { Selection } from "./selection";

/** Fewer rows cannot make enough groups for their width to matter. */
const MANY_ROWS = 50_000;

/**
 * The scans for grouping a selection by some columns. MySQL reserves a column's full declared width for each group,
 * and is five times slower once they overflow to disk, so it is told how long the texts really are.
 */
export async function groupingOf(selection: Selection, keys: readonly Field[]): Promise<Grouping> {
  const scans = scansOf(selection);
  const lengths = new Map<string, number>();
  const texts = selection.store.dialect.hasShortText ? keys.filter(({ type }) => type === "text") : [];
  if (texts.length === 0 || (await tallyOf(selection)).total < MANY_ROWS) return { scans, lengths };
  await fromEachShard(scans, async (scan) => {
    const longest = await remembered(
      selection,
      ["lengths", scan.month, versionOf(scan), scan.ranges, texts],
      (shared) => readInLane(shared, "group", (session) => longestTexts(session, { ...scan, filter: null }, texts)),
      () => 1,
    );
    texts.forEach(({ name }, index) => lengths.set(name, Math.max(lengths.get(name) ?? 1, longest[index]!)));
    return [];
  });
  return { scans, lengths };
}
