import type { BucketCounts, Layout } from "@/lib/datasets/layout";
import { sumBuckets } from "./buckets";
import { changeCounts } from "./counts";
import { nextEpoch } from "./dataset-state";
import { type Load, type Outcome, updateLoad } from "./loads";
import { deleteReceipts } from "./receipts";
import { showInView } from "./view";
import type { Writer } from "./writer";

/** How the counts change when some imports appear and others go. */
export function countChange(appearing: Outcome[], going: Outcome[]): BucketCounts {
  return sumBuckets(
    [...appearing.map((outcome) => outcome.added), ...going.map((outcome) => outcome.removed)],
    [...appearing.map((outcome) => outcome.removed), ...going.map((outcome) => outcome.added)],
  );
}

interface Publication {
  importId: number;
  layout: Layout;
  outcome: Outcome;
  /** A replay keeps its parent's rank. */
  rank?: number;
  /** The import that goes as this one appears. */
  swapped?: Load;
}

/** Makes an import visible, whole, in one small transaction. */
export async function publish(
  writer: Writer,
  { importId, layout, outcome, rank, swapped }: Publication,
): Promise<void> {
  // The view's new shards and columns show nothing new until the transaction commits.
  await showInView(writer, layout, []);
  const { id, shards } = writer.state;
  const publishNo = writer.state.publishNo + 1;
  const now = Date.now() / 1000;
  const state = { publishNo, layout, shards: { ...shards, layout, loose: [] } };
  await writer.commit({ ...state, ...(swapped && nextEpoch({ ...writer.state, publishNo })) }, async (session) => {
    await updateLoad(session, importId, {
      state: "published",
      publish_no: publishNo,
      rank_no: rank ?? publishNo,
      changed_at: now,
      outcome: JSON.stringify(outcome),
      replaced_rows: outcome.removed.length ? "kept" : null,
    });
    if (swapped) {
      const kept = JSON.stringify({ ...swapped.outcome, swappedBy: importId });
      await updateLoad(session, swapped.id, { state: "swapped", changed_at: now, outcome: kept });
    }
    await changeCounts(session, id, layout, countChange([outcome], swapped ? [swapped.outcome!] : []));
    await deleteReceipts(session, importId);
  });
}

/** Takes an import away from readers in one small transaction, and brings back the one that it was swapped for. */
export async function unpublish(writer: Writer, load: Load, restored: Load | undefined): Promise<void> {
  const { id, layout } = writer.state;
  await writer.commit(nextEpoch(writer.state), async (session) => {
    await updateLoad(session, load.id, { state: "discarded" });
    if (restored) {
      const outcome = JSON.stringify({ ...restored.outcome, swappedBy: undefined });
      await updateLoad(session, restored.id, { state: "published", outcome });
    }
    await changeCounts(session, id, layout!, countChange(restored ? [restored.outcome!] : [], [load.outcome!]));
  });
}
