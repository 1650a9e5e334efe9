import { isMillraceError } from "@/lib/core/errors";
import type { Question, RowSource, Scan } from "@/lib/store";
import type { Selection } from "../selection";

/** Whatever goes wrong with the cache, MySQL can still answer. */
async function unlessItFails<T>({ cache, signal, snapshot }: Selection, work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    signal.throwIfAborted();
    if (!isMillraceError(error)) cache!.options.onError(error, snapshot.name);
    return undefined;
  }
}

/** The selection's rows in the column cache, if that has them and would give the same answer. */
export async function cachedSourceOf(selection: Selection, question: Question): Promise<RowSource | undefined> {
  const { cache, snapshot, signal } = selection;
  return cache && unlessItFails(selection, cache.sourceFor(snapshot, question, signal));
}

/** Does `work` on scans of the cache's copies. Undefined if that fails. */
export async function onCopies<T extends object>(
  selection: Selection,
  scans: Scan[],
  work: (selection: Selection, scans: Scan[]) => Promise<T>,
): Promise<T | undefined> {
  const { snapshot } = scans[0]!;
  const copy = { ...selection, snapshot, store: snapshot.store, cache: undefined };
  const answer = await unlessItFails(selection, work(copy, scans));
  if (answer) selection.cache!.hits++;
  return answer;
}

/** Does `work` on the column cache where it can, and else on the selection itself. It may read only the question's scans. */
export async function viaCache<T extends object>(
  selection: Selection,
  question: Question,
  work: (selection: Selection, scans: Scan[]) => Promise<T>,
): Promise<T> {
  const snapshot = await cachedSourceOf(selection, question);
  const copies = snapshot && question.scans.map((scan) => ({ ...scan, snapshot }));
  return (copies && (await onCopies(selection, copies, work))) ?? work(selection, question.scans);
}
