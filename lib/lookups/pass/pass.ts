import type { JobContext } from "@/lib/jobs/job";
import type { DatasetState } from "@/lib/store/dataset-state";
import {
  applyAnswers,
  dropIdleAnswers,
  longTargets,
  mayBeLong,
  saveAnswers,
  unanswered,
} from "@/lib/store/fill/answers";
import { inGroups, type Stretch, stretchesOf } from "@/lib/store/fill/stretches";
import { lengthenText } from "@/lib/store/reshape";
import type { Writer } from "@/lib/store/writer";
import type { Asker } from "../asker";
import { askedAs, cellWriter } from "../columns";
import { answerUnfit } from "../errors";
import { betweenImports } from "./between-imports";
import { fillOf, type PassPlan, type PassRequest, recordPass, shapeOf } from "./prepare";
import type { EnrichProgress } from "./types";

/** With a slow origin, what has been answered is shown this often. */
const WRITE_EVERY_MS = 5000;

/** The dataset's columns changed between two writes, so the pass has to be planned again. */
export class PassOutdated extends Error {}

/** One lookup's walk over the rows that are open to it. It asks without the dataset's lock, and writes under it. */
export class Pass {
  private long = new Set<string>();
  /** For each table, how many of `long` it is known to hold. */
  private readonly lengthened = new Map<string, number>();

  constructor(
    private readonly context: JobContext,
    private readonly request: PassRequest,
    private readonly plan: PassPlan,
    private state: DatasetState,
    private readonly asker: Asker,
    private readonly progress: EnrichProgress,
  ) {}

  async run(): Promise<void> {
    const { services, signal } = this.context;
    const { store } = services;
    const { fill, loads, running } = this.plan;
    this.long = new Set(await store.read(signal, (session) => longTargets(session, fill)));
    const stretches = stretchesOf(store, this.state, loads, signal, running.bucket);
    for await (const group of inGroups(stretches, store.dialect.keyBatchesAtOnce)) {
      await this.answer(group);
      await this.write(group, true);
    }
    await this.locked(async (writer) => {
      const { afreshBy } = writer.state.shards.passes![this.request.digest]!;
      await recordPass(writer, this.request.digest, { through: running.upTo, afreshBy });
      await dropIdleAnswers(writer);
    });
  }

  private async answer(group: Stretch[]): Promise<void> {
    const { services, signal, advanced } = this.context;
    const { fill } = this.plan;
    const { clock } = this.state.layout!;
    const values = await unanswered(services.store, this.state, fill, group, signal);
    const writers = fill.targets.map(({ column }) => cellWriter(column, clock));
    const cellOf = (field: string | null, position: number): string => {
      const { column } = fill.targets[position]!;
      const cell = writers[position]!(field);
      if (cell === undefined) throw answerUnfit(column.name, column.type, field!);
      if (mayBeLong(cell)) this.long.add(column.name);
      return cell;
    };
    for (let at = 0, written = Date.now(); at < values.length; at += this.asker.roundSize) {
      if (Date.now() > written + WRITE_EVERY_MS) written = await this.write(group, false).then(Date.now);
      const round = values.slice(at, at + this.asker.roundSize);
      const answers = await this.asker.ask(
        round.map((value) => askedAs(fill.match, clock, value)),
        signal,
      );
      const cells = answers.map((answer) => answer && answer.map(cellOf));
      // Not cut short by a cancel, which would have these asked again.
      await services.store.write(undefined, (session) => saveAnswers(session, fill, round, cells));
      this.progress.asked += round.length;
      this.progress.notFound += answers.filter((answer) => answer === null).length;
      advanced();
    }
  }

  private write(group: Stretch[], complete: boolean): Promise<void> {
    const { fill, running } = this.plan;
    const { digest } = this.request;
    return this.locked(async (writer) => {
      const present = group.filter(({ month }) => writer.state.shards.months.includes(month));
      for (const { table } of present) await this.makeRoom(writer, table);
      await applyAnswers(writer, fill, present);
      for (const { rows, completes } of complete ? group : []) {
        this.progress.done += rows;
        if (completes !== undefined) Object.assign(running, { bucket: completes, rows: this.progress.done });
      }
      await recordPass(writer, digest, { ...writer.state.shards.passes![digest]!, running }, true);
      this.context.advanced();
    });
  }

  private async makeRoom(writer: Writer, table: string): Promise<void> {
    if (writer.dialect.name !== "mysql" || this.long.size === (this.lengthened.get(table) ?? 0)) return;
    await lengthenText(writer, { table, columns: [...this.long] });
    this.lengthened.set(table, this.long.size);
  }

  private locked(work: (writer: Writer) => Promise<void>): Promise<void> {
    const { running } = this.plan;
    return betweenImports(this.context, async (writer) => {
      const { layout, shards } = writer.state;
      const isOurs = layout && shards.passes?.[this.request.digest]?.running?.table === running.table;
      if (!isOurs || shapeOf(writer, fillOf(layout, this.request.lookup, false)) !== running.shape)
        throw new PassOutdated();
      await work(writer);
      this.state = writer.state;
    });
  }
}
