import { nextEpoch } from "./dataset-state";
import { columnsChanging } from "./errors";
import { finishExpiry } from "./expire";
import { type Attempt, findLoads, hiddenLoads, holdsImports } from "./loads";
import { purgeLoad } from "./purge";
import { reshape } from "./reshape";
import { dropAllTables, dropShards } from "./shards";
import type { Writer } from "./writer";

/**
 * Leaves the tables with published rows alone, in the published shape, so that an unfinished import loses its chunks.
 * Without a key, swapped imports are in nobody's way and stay.
 */
export async function clearUnpublished(writer: Writer): Promise<void> {
  if (writer.state.shards.change) throw columnsChanging(writer.state.name, false);
  await finishExpiry(writer);
  const { id, layout, shards } = writer.state;
  const [hidden, kept] = await writer.read(
    async (session) => [await hiddenLoads(session, id), await holdsImports(session, id)] as const,
  );
  // With no rows left, nothing binds the next import to earlier guesses.
  if (!kept) await dropAllTables(writer);
  for (const load of hidden) {
    if (load.state !== "swapped" || shards.layout?.key.length) await purgeLoad(writer, load);
  }
  await dropShards(writer, []);
  if (kept) await reshape(writer, layout!);
}

/** Readies the tables for an import's first chunk, and records the import, so that its rows stay hidden. */
export async function beginAttempt(
  writer: Writer,
  importId: number,
  file: { name: string; hash: string },
  attempt: Attempt,
): Promise<void> {
  await clearUnpublished(writer);
  await reshape(writer, attempt.plan.layout);
  const { id } = writer.state;
  const later = await writer.read((session) =>
    findLoads(session, id, (query) => query.where("id", ">", importId).limit(1)),
  );
  // Readers at work take every number below the newest that they know for published.
  await writer.commit(later.length ? nextEpoch(writer.state) : {}, async ({ db }) => {
    await db
      .insertInto("millrace_loads")
      .values({
        id: importId,
        dataset_id: id,
        state: "loading",
        file_hash: file.hash,
        file_name: file.name,
        attempt: JSON.stringify(attempt),
        changed_at: Date.now() / 1000,
      })
      .execute();
  });
}
