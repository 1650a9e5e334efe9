import { createHash } from "node:crypto";
import { rawBlocks } from "@/lib/formats/bytes";
import { canGrow, lastLineEnd, linesOfWholeRecords } from "@/lib/formats/tail";
import { containerOf } from "@/lib/formats/text";
import type { Block } from "@/lib/formats/types";
import type { Job } from "@/lib/runtime/jobs/job";
import type { Load, Outcome } from "@/lib/store";
import { onlyRestLoaded } from "../errors";
import { followedPartOf } from "../followed";
import { importJob } from "../jobs";
import { loadOf, loadsOf } from "../loads";
import { sameHeadFilter } from "../spool/file-head";
import type { ImportRun } from "./import-run";
import { type IncomingFile, withSameRecords } from "./same-records";

const MAX_CANDIDATES = 1000;
/** The first few lines of a new log may well equal the last ones of the log before it. */
const MIN_SAMPLES_OF_FOLLOWED = 20;
/** A line end in any encoding, as Latin-1 shows it. */
const LINE_END = /^\0?(\r\0?)?\n/;

type Candidate = Pick<Job, "id" | "fileBytes" | "fileHash" | "followed">;

/** A published import whose whole file is the beginning of this one. */
export interface Continued {
  load: Load;
  /** No other import can have loaded any of the rest. */
  isLatest: boolean;
}

/** Earlier imports that may have begun as this one does, longest first. */
function findCandidates({ services, job }: IncomingFile): Promise<Candidate[]> {
  return services.catalog.job.findMany({
    // An import that has published is called done only a moment later, or after a crash.
    where: {
      dataset: job.dataset,
      kind: importJob.kind,
      state: { in: ["done", "running", "queued"] },
      ...sameHeadFilter(job.file!, job.fileHead!),
    },
    select: { id: true, fileBytes: true, fileHash: true, followed: true },
    orderBy: [{ fileBytes: "desc" }, { id: "desc" }],
    take: MAX_CANDIDATES,
  });
}

/** Those of the candidates that the bytes begin with and go beyond, longest first. One pass serves them all. */
async function findPrefixes(
  blocks: AsyncIterable<Block>,
  candidates: Candidate[],
): Promise<Array<Candidate & { following: string }>> {
  const [waiting, hash] = [[...candidates], createHash("sha256")];
  const found = [];
  let offset = 0;
  for await (const { bytes } of blocks) {
    let at = 0;
    while (waiting.length > 0 && waiting.at(-1)!.fileBytes! < offset + bytes.length) {
      const candidate = waiting.pop()!;
      hash.update(bytes.subarray(at, (at = candidate.fileBytes! - offset)));
      if (hash.copy().digest("hex") === candidate.fileHash)
        found.unshift({ ...candidate, following: bytes.toString("latin1", at, at + 4) });
    }
    if (waiting.length === 0) break;
    hash.update(bytes.subarray(at));
    offset += bytes.length;
  }
  return found;
}

async function findContinued(run: IncomingFile): Promise<(Continued & { lines: number }) | undefined> {
  const { job, file, options, definition, writer } = run;
  // An attached table's key is its own, so the definition need not name it.
  const hasKey = definition.table !== undefined || (writer.state.layout ?? definition).key.length > 0;
  const replacesByKey = hasKey && definition.onDuplicate === "replace";
  if (options.force || options.replaces || definition.allowRepeats || replacesByKey || !job.fileHead) return undefined;
  const container = (await containerOf(file)) === "gzip" ? "gzip" : "plain";
  const shorter = (await findCandidates(run)).filter(
    ({ id, fileBytes }) => id !== job.id && (container === "gzip" || fileBytes! < job.fileBytes!),
  );
  if (shorter.length === 0) return undefined;
  for (const prefix of await findPrefixes(rawBlocks(file, container), shorter)) {
    const load = await loadOf(writer, prefix.id);
    if (load?.state !== "published" || load.outcome!.result.counts.read === 0) continue;
    const { reading } = load.attempt.plan;
    const { packing } = reading;
    if (!canGrow(reading) || packing.container !== "plain" || (await withSameRecords(run, [load])).length === 0)
      continue;
    const end = await lastLineEnd(rawBlocks(file, container), packing.encoding, { bytes: prefix.fileBytes! });
    // The earlier file may have lacked its last line end.
    if (end.bytes < prefix.fileBytes! && !LINE_END.test(prefix.following)) return undefined;
    const lines = end.lines + Number(end.bytes < prefix.fileBytes!);
    const whole = await linesOfWholeRecords(file, { ...reading, packing: { ...packing, container } }, lines, true);
    if (whole < lines) return undefined;
    const later = await loadsOf(writer, {
      publishedAfter: load.publishNo!,
      states: ["published"],
      hasDependencies: true,
    });
    const isLatest = !prefix.followed && !later.some(({ outcome }) => outcome!.dependsOn.includes(load.id));
    return { load, lines, isLatest };
  }
  return undefined;
}

/** Narrows the run to the part of its file that the dataset lacks. */
export async function findNewPart<Run extends IncomingFile>(whole: Run): Promise<{ run: Run; continues?: Continued }> {
  const part = followedPartOf(whole.job);
  const continues = part?.headLines ? undefined : await findContinued(whole);
  const tail = part?.headLines
    ? { afterLines: part.headLines, firstRow: part.firstLine }
    : continues && { afterLines: continues.lines };
  return { run: tail ? { ...whole, file: { ...whole.file, tail } } : whole, continues };
}

/** Lines that were appended are new, however much they look like earlier ones. */
export function needsGuard({ job }: ImportRun, continues: Continued | undefined, samples: unknown[]): boolean {
  const part = followedPartOf(job);
  if (part && (part.headLines > 0 || samples.length < MIN_SAMPLES_OF_FOLLOWED)) return false;
  return !continues?.isLatest;
}

/** Without the earlier import, this file would count as loaded while its beginning is missing. */
export function withEarlierPart(outcome: Outcome, continues: Continued | undefined): Outcome {
  if (!continues) return outcome;
  const { id, fileName } = continues.load;
  return {
    ...outcome,
    result: { ...outcome.result, warnings: [onlyRestLoaded(id, fileName), ...outcome.result.warnings] },
    dependsOn: [...new Set([...outcome.dependsOn, id])],
  };
}
