import type { Layout } from "@/lib/core/dataset/layout";
import type { Reason } from "@/lib/formats/reasons";
import { openRecords } from "@/lib/formats/registry";
import type { Batch } from "../encode/batch";
import { encodeRows, RowEncoder, type RowPlan } from "../encode/encode-rows";
import { freeNow } from "../encode/free-now";
import type { Chunk, Misfit, Plan, Refusal, Stage } from "../types";
import { ComputedCells } from "./computed-cells";
import { RecordWindow } from "./record-window";
import type { ExpressionRunner } from "./run-expression";

type Records = Pick<Chunk, "bytes" | "firstRow" | "records">;
/** What it takes to compute cells, which a plan has before its own columns are settled. */
export type ComputePlan = Pick<Plan, "stages" | "layout" | "reading" | "settled">;
type Cells = Map<string, ComputedCells>;

const RULE_FAILED: Reason = "a rule's expression failed";
const TRUE = "t".charCodeAt(0);
/** This many records outweigh what a call to the database costs in itself. Wide records come fewer at a time. */
const WINDOW_RECORDS = 16_384;
const WINDOW_CELLS = 262_144;
const LEAST_WINDOW_RECORDS = 2048;
const USUAL_CELL_BYTES = 20;

/**
 * A thread's first windows are small, so that V8 has seen all of the code run before it optimises any. Otherwise it
 * compiles the encoder for the inputs alone, and then several times more.
 */
let nextWindowRecords = 64;

/** The plan that makes rows of the cells that a stage's expressions read. */
function inputPlan({ layout: whole, reading, settled }: ComputePlan, { inputs, outputs }: Stage): RowPlan {
  const layout = { ...whole, columns: inputs.map(({ column }) => column), time: null, key: [] };
  const columns = inputs.map(({ plan }) => plan);
  // The first value of a blank column gives it a type, for which the expression has to be planned again.
  const blank = outputs.flatMap(({ expression }) => expression.reads.filter((read) => read.blank));
  const watched = blank.flatMap(({ column }) => columns[column]!.fields);
  return { layout, columns, reading, settled, watched, newFields: false, rules: [] };
}

/** The cells that a stage's expressions read, as rows of their own. `cells` are those of the stages before it. */
export function inputRows(
  whole: ComputePlan,
  stage: Stage,
  chunk: Records,
  cells: Cells,
): { batch: Batch | Misfit; layout: Layout } {
  const plan = inputPlan(whole, stage);
  return { batch: encodeRows(plan, chunk, 0, cells), layout: plan.layout };
}

/** The fields of the file that the stages read, together with `others`. */
function fieldsRead({ stages = [] }: ComputePlan, others: number[] = []): number[] {
  return [...new Set([...stages.flatMap(({ inputs }) => inputs.flatMap(({ plan }) => plan.fields)), ...others])];
}

/** Computes the cells of a window's records, each time that the window has been filled. */
class WindowComputer {
  private readonly stages: Array<{ outputs: Stage["outputs"]; layout: Layout; encoder: RowEncoder }>;

  constructor(
    plan: ComputePlan,
    readonly window: RecordWindow,
    private readonly runner: ExpressionRunner,
  ) {
    this.stages = (plan.stages ?? []).map((stage) => {
      const inputs = inputPlan(plan, stage);
      const encoder = new RowEncoder(
        inputs,
        window,
        window.capacity,
        0,
        window.capacity * stage.inputs.length * USUAL_CELL_BYTES,
      );
      return { outputs: stage.outputs, layout: inputs.layout, encoder };
    });
  }

  /** Takes the next records into the window. Their cells are valid until the next call. */
  async next(records: number): Promise<Cells | Misfit> {
    const cells: Cells = new Map();
    this.window.fill(records);
    for (const { outputs, layout, encoder } of this.stages) {
      encoder.clear();
      const batch = encoder.add(this.window.rewind(), cells);
      if ("misfit" in batch) return batch;
      const expressions = outputs.map(({ expression }) => expression);
      const results = await this.runner.run(expressions, batch, layout);
      outputs.forEach(({ name }, place) => cells.set(name, new ComputedCells(name, batch, results[place]!)));
    }
    return cells;
  }

  free(): void {
    const inputs = this.stages.flatMap(({ encoder: { batch } }) => [batch.lines.bytes, batch.offsets]);
    freeNow([this.window.places, ...inputs].map(({ buffer }) => buffer));
  }
}

/** The computed cells of a small chunk, all at once. */
export async function computeCells(
  plan: ComputePlan,
  chunk: Records,
  runner: ExpressionRunner,
): Promise<Cells | Misfit> {
  const window = new RecordWindow(openRecords(plan.reading.format, chunk), fieldsRead(plan), chunk.records);
  const computer = new WindowComputer(plan, window, runner);
  return computer.next(chunk.records).finally(() => computer.free());
}

/** Two windows take turns, so that the database computes one while this thread encodes and refills the other. */
async function encodeComputed(
  plan: Plan,
  chunk: Records,
  importId: number,
  runner: ExpressionRunner,
): Promise<Batch | Misfit> {
  const records = openRecords(plan.reading.format, chunk);
  const fields = fieldsRead(plan, [...plan.columns.flatMap((column) => column.fields), ...plan.watched]);
  const byWidth = Math.max(Math.ceil(WINDOW_CELLS / fields.length), LEAST_WINDOW_RECORDS);
  // With room for one more, a window that takes all of the records shows that it is the last.
  const capacity = Math.min(chunk.records + 1, WINDOW_RECORDS, byWidth);
  const computers = [0, 1].map(() => new WindowComputer(plan, new RecordWindow(records, fields, capacity), runner));
  const encoder = new RowEncoder(plan, records, chunk.records, importId);
  function begin(computer: WindowComputer): Promise<Cells | Misfit> {
    const cells = computer.next(Math.min(nextWindowRecords, capacity));
    nextWindowRecords = Math.min(nextWindowRecords * 2, WINDOW_RECORDS);
    // A failure is thrown when its turn comes, and must not count as unhandled until then.
    cells.catch(() => {});
    return cells;
  }
  const pending = computers.map(begin);
  try {
    for (let turn = 0; ; turn = 1 - turn) {
      const { window } = computers[turn]!;
      const cells = await pending[turn]!;
      if ("misfit" in cells) return cells;
      const batch = encoder.add(window.rewind(), cells);
      for (const { results } of cells.values()) results.free();
      if ("misfit" in batch || window.isLast) return batch;
      pending[turn] = begin(computers[turn]!);
    }
  } finally {
    await Promise.allSettled(pending);
    for (const computer of computers) computer.free();
  }
}

/** Applies the rules that are expressions: those on the file's and computed columns, or those that wait for lookups. */
export async function applyConditions(
  { conditions = [], layout }: Plan,
  batch: Batch,
  runner: ExpressionRunner,
  afterLookups: boolean,
): Promise<void> {
  for (const { rule, expression } of conditions.filter((condition) => condition.afterLookups === afterLookups)) {
    const results = (await runner.run([expression], batch, layout))[0]!;
    const met: Refusal = { cause: "rule", reason: rule.reason, column: null, expected: rule.expected };
    const failed: Refusal = { cause: "unreadable", reason: RULE_FAILED, column: null };
    for (let row = 0; row < batch.count; row++) {
      if (batch.dropped[row]) continue;
      if (results.failed(row)) batch.reject(row, failed);
      else if (results.bytes[results.starts[row]!] === TRUE) batch.reject(row, met);
    }
    results.free();
  }
}

/** A chunk's rows as far as they get without lookups. */
export async function computeRows(
  plan: Plan,
  chunk: Records,
  importId: number,
  runner: ExpressionRunner,
): Promise<Batch | Misfit> {
  const batch = plan.stages?.length
    ? await encodeComputed(plan, chunk, importId, runner)
    : encodeRows(plan, chunk, importId);
  if (!("misfit" in batch)) await applyConditions(plan, batch, runner, false);
  return batch;
}
