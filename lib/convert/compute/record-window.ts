import type { Reason } from "@/lib/formats/reasons";
import { IN_SCRATCH, Records } from "@/lib/formats/records";

/** A record's row, start and end come before its cells. */
const HEAD = 3;
/** A cell's start, end and flags. */
const CELL = 3;

/** A run of parsed records that can be read several times: once for the expressions' inputs, and once for the rows. */
export class RecordWindow extends Records {
  /** Whether the source has no more records. */
  isLast = false;
  private count = 0;
  readonly places: Int32Array;
  private readonly problems: Array<Reason | null> = [];
  private readonly kept: Int32Array;
  private index = 0;

  /** It holds up to `capacity` records of `source`, with only the fields listed in `kept`. */
  constructor(
    private readonly source: Records,
    kept: number[],
    readonly capacity: number,
  ) {
    super(source.bytes, source.fields);
    this.kept = Int32Array.from(kept);
    this.places = new Int32Array(capacity * (HEAD + CELL * kept.length));
  }

  /** Replaces its records with the next ones of the source, up to `wanted`. */
  fill(wanted: number): void {
    this.count = this.copyRecords(wanted);
    this.isLast = this.count < wanted;
    this.skippedLines = this.source.skippedLines;
  }

  private copyRecords(wanted: number): number {
    const { source, places, kept, scratch, problems } = this;
    let at = 0;
    let count = 0;
    scratch.length = 0;
    for (; count < wanted && source.next(); count++) {
      const { starts, ends, flags, problem } = source;
      problems[count] = problem;
      places[at++] = source.row;
      places[at++] = source.start;
      places[at++] = source.end;
      for (let i = 0; i < kept.length; i++, at += CELL) {
        const field = kept[i]!;
        const start = starts[field]!;
        const end = ends[field]!;
        const flag = (places[at + 2] = flags[field]!);
        if (flag & IN_SCRATCH && problem === null) {
          // The source overwrites its scratch buffer with each record.
          places[at] = scratch.length;
          scratch.reserve(end - start);
          scratch.copy(source.scratch.bytes, start, end);
          places[at + 1] = scratch.length;
        } else {
          places[at] = start;
          places[at + 1] = end;
        }
      }
    }
    return count;
  }

  rewind(): this {
    this.index = 0;
    return this;
  }

  next(): boolean {
    const { places, kept, index, starts, ends, flags } = this;
    if (index === this.count) return false;
    let at = index * (HEAD + CELL * kept.length);
    this.problem = this.problems[this.index++] as Reason | null;
    this.row = places[at++]!;
    this.start = places[at++]!;
    this.end = places[at++]!;
    for (let i = 0; i < kept.length; i++) {
      const field = kept[i]!;
      starts[field] = places[at++]!;
      ends[field] = places[at++]!;
      flags[field] = places[at++]!;
    }
    return true;
  }
}
