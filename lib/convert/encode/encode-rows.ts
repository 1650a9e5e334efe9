import { COMMA, LF } from "@/lib/core/values/ascii";
import type { ColumnType } from "@/lib/core/values/types";
import { EMPTY, UNFIT, ValueWriter, type WriteResult, WRITTEN } from "@/lib/core/values/value-writer";
import { isPlaceholder } from "@/lib/core/values/words";
import type { Reason } from "@/lib/formats/reasons";
import { BARE_NUMBER, IN_SCRATCH, QUOTE_FREE, type Records } from "@/lib/formats/records";
import { openRecords } from "@/lib/formats/registry";
import type { ComputedCells } from "../compute/computed-cells";
import { type Rules, rulesOf } from "../transform/apply-rules";
import type { Chunk, ColumnPlan, Misfit, Plan, Refusal } from "../types";
import { Batch, NULL } from "./batch";
import { joinedTime } from "./joined-time";
import { firstValueKind, mayFitWiderPlan } from "./misfits";

/** All that encoding takes from a plan. */
export type RowPlan = Pick<
  Plan,
  "layout" | "columns" | "rules" | "reading" | "watched" | "newFields" | "settled" | "table"
>;
type Computed = ReadonlyMap<string, ComputedCells>;

const NULL_WORD = NULL.readInt32LE();
const MISFIT: Misfit = { misfit: true };
const REASONS: Record<ColumnType, Reason> = {
  text: "not an integer",
  integer: "not an integer",
  decimal: "not a number that the column can hold",
  float: "not a number",
  boolean: "not true or false",
  date: "not a date",
  timestamp: "not a time",
};

class ColumnEncoder {
  readonly writer: ValueWriter;
  /** For JSON's own numbers. */
  private readonly bareWriter: ValueWriter;
  /** -1 unless exactly one field fills it. */
  private readonly field: number;
  private readonly constant: Buffer;
  undecided: boolean;
  /** Why it must not be empty. */
  readonly required: Reason | null;
  readonly name: string;
  readonly plan: ColumnPlan;
  computed: ComputedCells | undefined = undefined;
  /** Why a computed column has no result for the current record. */
  failure: Refusal | null = null;

  constructor({ layout, columns, settled, table }: RowPlan, index: number) {
    const column = layout.columns[index]!;
    const { fields, spelling, constant = "", undecided = false } = (this.plan = columns[index]!);
    this.name = column.name;
    this.writer = new ValueWriter(column, layout.clock, spelling);
    this.bareWriter = this.writer.time
      ? this.writer
      : new ValueWriter(column, layout.clock, {
          ...spelling,
          decimalMark: ".",
          refuses: column.type === "boolean" ? spelling.refuses : undefined,
        });
    this.field = fields.length === 1 && !this.plan.computed ? fields[0]! : -1;
    this.constant = Buffer.from(constant);
    this.undecided = undecided && !settled;
    // An attached table says itself whether its key may be empty.
    const inKey = !table && layout.key.includes(column.name) && column.from !== undefined;
    this.required = column.name === layout.time ? "the time is empty" : inKey ? "the key is empty" : null;
  }

  write(records: Records, { lines }: Batch): WriteResult {
    const { field } = this;
    if (field < 0) {
      const { computed } = this;
      if (computed) {
        this.failure = computed.seek(records.start);
        return this.failure ? UNFIT : this.writer.write(computed.bytes, computed.start, computed.end, lines);
      }
      const bytes = this.wholeCell(records);
      return this.writer.write(bytes, 0, bytes.length, lines);
    }
    const flags = records.flags[field]!;
    const start = records.starts[field]!;
    const end = records.ends[field]!;
    if (start === end) return EMPTY;
    if (flags === QUOTE_FREE && this.writer.keepsText) {
      lines.reserve(end - start + 16);
      lines.enclosed(records.bytes, start, end);
      return WRITTEN;
    }
    const source = flags & IN_SCRATCH ? records.scratch.bytes : records.bytes;
    return (flags & BARE_NUMBER ? this.bareWriter : this.writer).write(source, start, end, lines);
  }

  text(records: Records): string {
    // To a rule, a failure must not look like an empty cell.
    if (this.computed) return this.failure?.reason ?? this.computed.text();
    return this.field < 0 ? this.wholeCell(records).toString() : records.cell(this.field);
  }

  /** Whether the value shows that a column, so far text for want of values, is of another type. */
  showsType(records: Records): boolean {
    const cell = [records.bufferOf(this.field), records.starts[this.field]!, records.ends[this.field]!] as const;
    const kind = isPlaceholder(...cell) ? "none" : firstValueKind(...cell);
    this.undecided = kind === "none";
    return kind === "typed";
  }

  private wholeCell(records: Records): Buffer {
    const { fields } = this.plan;
    return fields.length === 2 ? joinedTime(records, fields[0]!, fields[1]!) : this.constant;
  }
}

/** The first stage: a chunk's records become a batch of bulk-load lines. */
export class RowEncoder {
  readonly batch: Batch;
  private readonly columns: ColumnEncoder[];
  private readonly time: ColumnEncoder | undefined;
  private readonly rules: Rules;
  private readonly watches: boolean;
  private readonly written = (column: number): string => this.columns[column]!.text(this.records);
  private misfit = false;

  /** `capacity` is no less than the number of records that the batch will be given, and `sourceBytes` about their size. */
  constructor(
    private readonly plan: RowPlan,
    private records: Records,
    capacity: number,
    private readonly importId: number,
    sourceBytes?: number,
  ) {
    this.batch = new Batch(records.bytes, plan.columns.length, capacity, sourceBytes);
    this.columns = plan.columns.map((_, index) => new ColumnEncoder(plan, index));
    this.time = this.columns.find(({ name }) => name === plan.layout.time);
    this.rules = rulesOf(plan);
    this.watches = !plan.settled && (plan.watched.length > 0 || plan.newFields);
  }

  /** Adds rows to the batch. Records that come later in the same chunk can be added by another call. */
  add(records: Records, computed?: Computed): Batch | Misfit {
    const { batch } = this;
    this.records = records;
    for (const column of this.columns) if (column.plan.computed) column.computed = computed!.get(column.name)!.rewind();
    while (!this.misfit && records.next()) this.take();
    if (this.misfit) return MISFIT;
    // Typed arrays ignore writes past their end, which would lose rows without a sign.
    if (batch.count > batch.rows.length) throw new Error("a chunk held more records than it stated");
    batch.skippedLines = records.skippedLines;
    return batch;
  }

  /** Empties the batch, and keeps its memory. */
  clear(): void {
    const { batch } = this;
    batch.count = batch.lines.length = batch.rejects.length = 0;
  }

  private take(): void {
    const { records, batch, rules } = this;
    const lineStart = batch.lines.length;
    let why: Refusal | null;
    if (records.problem === null) {
      if (this.watches && this.bringsColumn()) this.misfit = true;
      why = this.encode();
      if (rules.any) why = rules.refusalOf(batch, batch.count, this.written) ?? why;
    } else why = { cause: "unreadable", reason: records.problem, column: null };
    if (why === null) return this.keep();
    batch.lines.length = lineStart;
    batch.rejects.push({ row: records.row, why, start: records.start, end: records.end });
  }

  private bringsColumn(): boolean {
    const { records, plan } = this;
    const { starts, ends, fields } = records;
    for (const field of plan.watched) if (ends[field]! > starts[field]!) return true;
    return plan.newFields && fields.length > plan.reading.format.fields.length;
  }

  /** Writes the record's line as row `batch.count`. After a bad cell it goes on, because a later one may misfit. */
  private encode(): Refusal | null {
    const { records, batch, columns } = this;
    const { lines, offsets, filled } = batch;
    let slot = batch.count * batch.stride;
    let refusal: Refusal | null = null;
    offsets[slot++] = lines.length;
    lines.reserve(48);
    lines.integer(this.importId);
    lines.byte(COMMA);
    lines.integer(records.row);
    for (let index = 0; index < columns.length; index++) {
      const column = columns[index]!;
      lines.byte(COMMA);
      offsets[slot++] = lines.length;
      const outcome = column.write(records, batch);
      if (outcome === WRITTEN) {
        filled[index] = 1;
        if (column.undecided && column.showsType(records)) this.misfit = true;
        continue;
      }
      lines.reserve(8);
      lines.word(NULL_WORD);
      if (outcome === EMPTY && column.required === null) continue;
      if (column.failure) {
        refusal ??= column.failure;
        continue;
      }
      const { type } = column.writer;
      if (outcome === UNFIT && !this.plan.settled && mayFitWiderPlan(type, column.plan, column.text(records)))
        this.misfit = true;
      refusal ??= {
        cause: "unreadable",
        reason: outcome === UNFIT ? REASONS[type] : column.required!,
        column: column.name,
      };
    }
    lines.byte(LF);
    offsets[slot] = lines.length;
    return refusal;
  }

  private keep(): void {
    const { records, batch } = this;
    const index = batch.count++;
    const time = this.time?.writer.time;
    batch.rows[index] = records.row;
    batch.recordStarts[index] = records.start;
    batch.recordEnds[index] = records.end;
    if (!time) return;
    batch.seconds[index] = time.seconds;
    batch.micros[index] = time.micros;
  }
}

export function encodeRows(
  plan: RowPlan,
  chunk: Pick<Chunk, "bytes" | "firstRow" | "records">,
  importId: number,
  computed?: Computed,
): Batch | Misfit {
  const records = openRecords(plan.reading.format, chunk);
  return new RowEncoder(plan, records, chunk.records, importId).add(records, computed);
}
