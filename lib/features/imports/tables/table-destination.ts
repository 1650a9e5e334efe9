import { encodeRejects } from "@/lib/convert/encode/reject-lines";
import { TablePlanner } from "@/lib/convert/table/plan-table";
import type { TableSample, Target } from "@/lib/convert/table/types";
import type { ConvertedChunk, Plan, PlanRequest, RejectLines } from "@/lib/convert/types";
import { groupBy } from "@/lib/core/group-by";
import { statementsOf } from "@/lib/features/datasets/after-import/statements";
import { tableServerUrl } from "@/lib/features/datasets/attached-source";
import { asBuffer } from "@/lib/formats/bytes";
import { installationId } from "@/lib/runtime/installation";
import { isTransient } from "@/lib/runtime/jobs/faults";
import {
  type Attempt,
  beginTableAttempt,
  type ChunkReceipt,
  connectForWriting,
  describeTarget,
  explainSqlError,
  type Marker,
  type Outcome,
  prepareCommit,
  publishCommitted,
  storeRejects,
  TableTransaction,
  type WriteConnection,
} from "@/lib/store";
import { DELIVERY_FAILED } from "../after-import/settled";
import { loadsOf, publishedLoad } from "../loads";
import type { Destination, Succession } from "../run/destination";
import { type ImportRun, replayedBy } from "../run/import-run";
import { needsGuard, withEarlierPart } from "../run/new-part";
import { outcomeOf, sumOf } from "../run/outcome";
import { spooledFileOf } from "../spool/spool";
import { eachConverted } from "./converted-chunks";
import { sqlRolledBack } from "./errors";
import { assertNoStoredRepeat, digestOf, fewOf } from "./repeats";
import { type ChunkResult, writeParts } from "./write-parts";

/** `:from` and `:to` exist to spare a scan of Millrace's shards. Here they simply enclose every time. */
const ALL_TIME: Record<string, string> = { from: "'1000-01-01 00:00:00'", to: "'9999-12-31 23:59:59'" };

/** One try at the file's transaction, and what it has written so far. */
interface Progress {
  attempt: Attempt;
  transaction: TableTransaction;
  results: Array<Omit<ChunkResult, "rejects">>;
  samples: TableSample[];
  /** What the server refused of the last chunk. It is stored while the next one loads. */
  refused?: RejectLines;
}

/** `2026_03` or `2026_03_09`, and `all` for one table. */
function monthOf(period: number): string {
  const digits = String(period).padStart(8, "0");
  return [digits.slice(0, 4), digits.slice(4, 6), digits.slice(6)].filter(Number).join("_") || "all";
}

function monthsOf(results: Progress["results"]): Outcome["result"]["months"] {
  const tables = results.flatMap((result) => result.tables).sort((a, b) => a.period - b.period);
  return [...groupBy(tables, ({ period }) => period)]
    .map(([period, parts]) => ({ month: monthOf(period), rows: sumOf(parts, "rows") }))
    .filter(({ rows }) => rows > 0);
}

/** Attached tables. They have no place to hide rows in, so a file is one transaction, and a new run starts it over. */
export class TableDestination implements Destination {
  readonly resumes = false;
  readonly shape = { layout: null };
  private readonly afterImport: string[];
  private connection?: WriteConnection;
  /** For what must not happen inside the transaction. */
  private outside?: WriteConnection;
  private target?: Target;
  private progress!: Progress;

  constructor(private readonly run: ImportRun) {
    const { definition, job } = run;
    this.afterImport = statementsOf(definition.afterImport ?? "", (name) => ALL_TIME[name] ?? String(job.id));
  }

  async plan(request: PlanRequest, step: (request: PlanRequest) => Promise<Plan>): Promise<Plan> {
    const { job, options, definition, writer } = this.run;
    // An earlier plan's transaction ends here.
    this.close();
    this.connection = await this.connect();
    this.target ??= await describeTarget(this.connection, definition.table!.name, definition.time);
    const [latest] = await loadsOf(writer, { states: ["published"], newestFirst: true, limit: 1 });
    const parent = job.parentId ? await publishedLoad(writer, job.parentId) : undefined;
    const key = options.key ?? parent?.attempt.plan.layout.key ?? definition.key;
    const keyed = { ...request, definition: { ...definition, key } };
    return new TablePlanner(keyed, this.target, job.id, latest?.attempt.plan.layout.remembered ?? {}).plan(step);
  }

  async begin(attempt: Attempt): Promise<void> {
    const { job, file, definition, writer } = this.run;
    const transaction = new TableTransaction(this.connection!, attempt.plan.table!, definition.onDuplicate);
    await transaction.prepare(this.afterImport);
    await beginTableAttempt(writer, job.id, { name: file.name, hash: job.fileHash! }, attempt);
    this.progress = { attempt, transaction, results: [], samples: [] };
  }

  async write(plan: Plan): Promise<ChunkReceipt[]> {
    const { meter } = this.run;
    const receipts: ChunkReceipt[] = [];
    meter.beginLoading([], plan.lookups.length > 0 ? "lookingUp" : "loading");
    const begin = async (): Promise<void> => {
      await this.progress.transaction.begin(await this.marker());
      if (plan.lookups.length > 0) meter.beginLoading([]);
    };
    await eachConverted(this.run, plan, begin, async (chunk, bytesRead) => {
      receipts.push(await this.writeChunk(chunk));
      meter.stored(receipts.at(-1)!, bytesRead);
    });
    await this.storeRefused();
    return receipts;
  }

  async commit(plan: Plan, receipts: ChunkReceipt[], { rank, continues }: Succession): Promise<Outcome> {
    const { run } = this;
    const { services, job, options, definition, writer, meter } = run;
    const { attempt, transaction } = this.progress;
    const samples = fewOf(this.progress.samples);
    const mayRepeat = options.force || definition.allowRepeats || job.parentId || samples.length === 0;
    if (
      !mayRepeat &&
      needsGuard(
        run,
        continues,
        samples.map(({ row }) => ({ row, bucket: 0, time: null })),
      )
    )
      await assertNoStoredRepeat(writer, await this.connectOutside(), samples);
    const outcome = withEarlierPart(await this.outcomeOf(plan, receipts, samples), continues);
    await this.deliver();
    meter.enter("publishing");
    if (!run.replay) await spooledFileOf(services, job);
    await prepareCommit(writer, job.id, { ...attempt, prepared: { marker: await this.marker(), outcome } });
    await transaction.commit();
    await publishCommitted(writer, { importId: job.id, outcome, rank });
    return outcome;
  }

  close(): void {
    this.connection?.close();
    this.outside?.close();
    this.connection = this.outside = undefined;
  }

  private connect(): Promise<WriteConnection> {
    const { services, definition, signal } = this.run;
    return connectForWriting(tableServerUrl(services, definition.table!), signal);
  }

  private async connectOutside(): Promise<WriteConnection> {
    return (this.outside ??= await this.connect());
  }

  private async marker(): Promise<Marker> {
    const { services, job } = this.run;
    return {
      installation: await installationId(services.store),
      importId: job.id,
      queuedAtMs: job.createdAt.getTime(),
    };
  }

  private async writeChunk({ table, rejects, read, skippedLines }: ConvertedChunk): Promise<ChunkReceipt> {
    const { job, writer } = this.run;
    const { attempt, transaction, results, samples } = this.progress;
    const [written, stored] = await Promise.allSettled([
      writeParts(table!, (part) => transaction.write(part, () => this.connectOutside())),
      this.storeRefused().then(() => storeRejects(writer, rejects)),
    ]);
    if (written.status === "rejected") throw written.reason;
    if (stored.status === "rejected") throw stored.reason;
    const { rejects: refused, ...result } = written.value;
    const late = encodeRejects({ rejects: refused, source: asBuffer(table!.source) }, job.id, attempt.plan);
    this.progress.refused = late;
    results.push(result);
    samples.push(...table!.samples);
    const [rejected, unreadable] = [rejects.rows + late.rows, rejects.unreadable + late.unreadable];
    return {
      read,
      skippedLines,
      rejected,
      unreadable,
      expected: rejects.expected,
      buckets: [],
      filled: [],
      samples: [],
    };
  }

  private async storeRefused(): Promise<void> {
    const { refused } = this.progress;
    if (refused) await storeRejects(this.run.writer, refused);
  }

  private async outcomeOf(plan: Plan, receipts: ChunkReceipt[], samples: TableSample[]): Promise<Outcome> {
    const { transaction, results } = this.progress;
    const rewritten = await transaction.countRewritten();
    const [updated, duplicates] = [sumOf(results, "updated") - rewritten, sumOf(results, "duplicates") + rewritten];
    const outcome = outcomeOf(
      plan,
      receipts,
      [{ updated, duplicates, removed: [], dependsOn: [] }],
      replayedBy(this.run),
    );
    return {
      ...outcome,
      result: {
        ...outcome.result,
        months: monthsOf(results),
        delivery: this.afterImport.length > 0 ? "done" : undefined,
      },
      samples: samples.slice(-1).map(({ row }) => ({ row, bucket: 0, time: null })),
      firstRow: samples[0] && digestOf(samples[0]),
    };
  }

  private async deliver(): Promise<void> {
    const { definition, meter, signal } = this.run;
    if (this.afterImport.length > 0) meter.enter("delivering");
    try {
      for (const statement of this.afterImport) await this.progress.transaction.run(statement);
    } catch (error) {
      signal.throwIfAborted();
      throw isTransient(error) ? error : sqlRolledBack(DELIVERY_FAILED, definition.name, explainSqlError(error));
    }
  }
}
