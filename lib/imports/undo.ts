import { findLoad, findLoads, hiddenLoads, type Load } from "@/lib/store/loads";
import { unpublish } from "@/lib/store/publish";
import { purgeLoad } from "@/lib/store/purge";
import { readReceipts } from "@/lib/store/receipts";
import type { Writer } from "@/lib/store/writer";
import { builtUpon, notPublished, tooLateToUndo } from "./errors";

export async function publishedLoad(writer: Writer, importId: number): Promise<Load> {
  const load = await writer.read((session) => findLoad(session, writer.state.id, importId));
  if (load?.state !== "published") throw notPublished(importId, writer.state.name);
  return load;
}

/** The import, if it can be taken away and leave the dataset as though it had never been there. */
export async function removableLoad(writer: Writer, importId: number): Promise<Load> {
  const load = await publishedLoad(writer, importId);
  const later = await writer.read((session) =>
    findLoads(session, writer.state.id, (query) =>
      query
        .where("publish_no", ">", load.publishNo!)
        .where("state", "in", ["published", "swapped"])
        .where("outcome", "not like", '%"dependsOn":[]%')
        .orderBy("publish_no", "desc"),
    ),
  );
  const dependent = later.find(({ outcome }) => outcome!.dependsOn.includes(importId));
  if (dependent) throw builtUpon(importId, dependent.outcome!.swappedBy ?? dependent.id, dependent.fileName);
  if (load.replacedRows !== "kept" && load.outcome!.result.counts.updated > 0) throw tooLateToUndo(importId);
  return load;
}

/** Hides an import from readers; a purge removes its rows later. Done twice, it does nothing the second time. */
export async function undoImport(writer: Writer, importId: number): Promise<void> {
  const { id } = writer.state;
  const present = await writer.read((session) => findLoad(session, id, importId));
  if (!present || present.state === "discarded") return;
  const load = await removableLoad(writer, importId);
  const hidden = await writer.read((session) => hiddenLoads(session, id));
  const restored = hidden.find((other) => other.id === load.attempt.replaces && other.state === "swapped");
  if (load.attempt.replaces && !restored) throw tooLateToUndo(importId);
  for (const other of hidden) {
    // Marks that were set, or are shared, on the strength of this import's rows would now be wrong.
    const { marks } = await writer.read((session) => readReceipts(session, other.id));
    if (marks.size > 0 || (other.state === "discarded" && other.attempt.replaces)) await purgeLoad(writer, other);
  }
  await unpublish(writer, load, restored);
}
