// What an import would meet beyond its first records: the same bytes, an earlier part, too many rejects, or repeats.
import { z } from "zod";
import { tableRowsOf } from "@/lib/convert/table/table-rows";
import type { Plan, PlanRequest } from "@/lib/convert/types";
import { type Failure, isMillraceError, toFailure } from "@/lib/core/errors";
import type { Dataset } from "@/lib/features/datasets/datasets";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import type { CallContext } from "@/lib/runtime/use-case";
import { type Load, readState } from "@/lib/store";
import { tooManyRejects } from "../errors";
import { importJob } from "../jobs";
import { findNewPart } from "../run/new-part";
import { exceedsRejectLimit } from "../run/reject-limit";
import { findSameBytes } from "../run/repeats";
import type { IncomingFile } from "../run/same-records";
import type { ImportOptions } from "../schemas";
import { hashFile } from "../spool/copy-file";
import { hashFileHead } from "../spool/file-head";
import { writtenSoFar } from "../spool/written-files";
import type { SizedFile } from "./entries";
import { readSample } from "./sample";
import { assertSampleIsNew, assertTableSampleIsNew } from "./sample-repeats";

/** Looking for repeats scans a dataset that has no time column. Past this, it is left to the import. */
const SEARCH_LIMIT_MS = 3000;

const earlierImportSchema = z.object({ id: z.int(), file: z.string() });

export const outlookSchema = z.object({
  sameAs: earlierImportSchema.optional().describe("It brought the same bytes, so this file would be skipped"),
  continues: earlierImportSchema.optional().describe("This file begins with all of it, so only the rest would load"),
  undecided: z.boolean().optional().describe("It begins like an imported file, and more of it must arrive to tell"),
  checked: z
    .object({ records: z.int(), unreadable: z.int(), whole: z.boolean() })
    .optional()
    .describe("The records that were converted: all of them, or the first 2 MiB"),
});

export type Outlook = z.output<typeof outlookSchema> & { problem?: Failure };

interface Candidate {
  request: PlanRequest & { file: SizedFile };
  options: ImportOptions;
  dataset: Dataset | undefined;
  /** Absent if the preview met a problem. */
  plan: Plan | undefined;
}

const earlierImport = ({ id, fileName }: Load): z.output<typeof earlierImportSchema> => ({ id, file: fileName });

/** The sizes of the imported files that begin as this one does. Workbooks and the first release's files have no head. */
async function sizesOfLookalikes(catalog: Catalog, { job }: IncomingFile): Promise<number[]> {
  const { dataset, file, fileHead, fileBytes } = job;
  const alike = [...(fileHead ? [{ fileHead }] : []), { fileHead: null, OR: [{ fileBytes }, { file }] }];
  const where = { dataset, kind: importJob.kind, state: "done", OR: alike };
  return (await catalog.job.findMany({ where, select: { fileBytes: true } })).map((each) => each.fileBytes!);
}

/** The file as its import would see it. Undefined if the dataset has had no import. */
async function incomingFile(
  { request: { file, definition }, options, dataset }: Candidate,
  { services, signal }: CallContext,
): Promise<IncomingFile | undefined> {
  const { store } = services;
  const state = dataset && (await store.read(signal, (session) => readState(session, dataset.name)));
  if (!state) return undefined;
  const facts = { dataset: state.name, file: file.name, fileBytes: file.size, fileHead: await hashFileHead(file) };
  return {
    services,
    job: { ...facts, id: 0, fileHash: null, parentId: null, followed: null },
    file,
    options,
    definition,
    writer: { state, read: (work) => store.read(signal, work, SEARCH_LIMIT_MS) },
  };
}

async function fillOutlook(outlook: Outlook, candidate: Candidate, context: CallContext): Promise<void> {
  const { request, options, plan } = candidate;
  const { file, definition } = request;
  const { services, signal } = context;
  const incoming = options.force ? undefined : await incomingFile(candidate, context);
  const sizes = incoming ? await sizesOfLookalikes(services.catalog, incoming) : [];
  if (file.partial && sizes.length > 0) outlook.undecided = true;
  // Only a file with the size and the beginning of an imported one may have to be read whole.
  else if (incoming && sizes.includes(file.size)) {
    const fileHash = writtenSoFar(file.path, file.size)?.hash.digest("hex") ?? (await hashFile(file.path, file.size));
    const same = await findSameBytes({ ...incoming, job: { ...incoming.job, fileHash } });
    if (same) outlook.sameAs = earlierImport(same);
  }
  // A table's required columns may be filled by lookups, which only its trial makes.
  if (!plan || outlook.sameAs || (plan.table && plan.lookups.length > 0)) return;

  const { run, continues } = incoming && !outlook.undecided ? await findNewPart(incoming) : {};
  outlook.continues = continues && earlierImport(continues.load);
  const sample = await readSample({ ...request, file: run?.file ?? file }, plan, signal);
  const { batches, whole } = sample;
  const records = batches.reduce((sum, batch) => sum + batch.count + batch.rejects.length - countDropped(batch), 0);
  const tableSamples = batches.flatMap((batch) => (plan.table ? tableRowsOf(plan, plan.table, batch).samples : []));
  const unreadable = batches.flatMap((batch) => batch.readRejects()).filter(({ cause }) => cause === "unreadable");
  outlook.checked = { records, unreadable: unreadable.length, whole };
  // The rest of a large file may bring a share below its limit, but not a count.
  if (exceedsRejectLimit(unreadable.length, whole ? records : Infinity, definition.read.maxRejects))
    throw tooManyRejects(unreadable.length, records, unreadable[0]);

  if (!run || continues?.isLatest || definition.allowRepeats) return;
  await (plan.table ? assertTableSampleIsNew(services, run, tableSamples, signal) : assertSampleIsNew(run, sample));
}

/** A dropped row is among both a batch's rows and its rejects. */
const countDropped = ({ dropped }: { dropped: Uint8Array }): number => dropped.reduce((sum, flag) => sum + flag, 0);

export async function outlookOf(candidate: Candidate, context: CallContext): Promise<Outlook> {
  const outlook: Outlook = {};
  try {
    await fillOutlook(outlook, candidate, context);
  } catch (error) {
    if (!isMillraceError(error)) throw error;
    if (error.code !== "QUERY_TIMED_OUT") outlook.problem = toFailure(error);
    else if (outlook.checked) outlook.checked.whole = false;
  }
  return outlook;
}
