/** A range of merged cells that spans rows. Its value is stored in `column` of the row `top`. */
export interface Merge {
  column: number;
  top: number;
  bottom: number;
}

/** Gives each row the values of the cells that are merged into it from above. */
export class MergeFiller {
  /** The ranges that have not begun yet, with the topmost last. */
  private readonly waiting: Merge[];
  /** The ranges that have begun, by column. */
  private readonly open = new Map<number, { bottom: number; value: string }>();

  constructor(merges: readonly Merge[]) {
    this.waiting = merges.toSorted((a, b) => b.top - a.top);
  }

  /** If not, `fill` would do nothing for this row. */
  mayReach(row: number): boolean {
    return this.open.size > 0 || (this.waiting.length > 0 && this.waiting.at(-1)!.top <= row);
  }

  /** Rows come in order. `cells` has holes where the row is empty. */
  fill(row: number, cells: string[]): void {
    const { waiting, open } = this;
    // A row with nothing of its own is the lower part of a tall record, and not another one.
    if (cells.length === 0) return;
    for (const [column, { bottom, value }] of open) {
      if (row > bottom) open.delete(column);
      else cells[column] ??= value;
    }
    while (waiting.length > 0 && waiting.at(-1)!.top <= row) {
      const { column, top, bottom } = waiting.pop()!;
      const value = cells[column];
      if (top === row && value !== undefined) open.set(column, { bottom, value });
    }
  }
}
