import { Output } from "@/lib/columns/output";

function hashOf(bytes: Buffer, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at]!, 0x01000193);
  return hash ^ (hash >>> 15);
}

/** Numbers distinct cells from 0. It works on their bytes: making a string of each row's cell costs five times as much. */
export class CellIndex {
  size = 0;
  private readonly cells = new Output(1024);
  /** Cell `n` lies from `ends[n]` to `ends[n + 1]`. */
  private readonly ends = [0];
  /** A hash table, at most half full, of each cell's number plus one. */
  private slots = new Int32Array(64);

  get bytes(): number {
    return this.cells.length;
  }

  has(bytes: Buffer, start: number, end: number): boolean {
    return this.slots[this.slotOf(bytes, start, end)] !== 0;
  }

  /** A cell that is new gets the next number. */
  add(bytes: Buffer, start: number, end: number): number {
    const slot = this.slotOf(bytes, start, end);
    if (this.slots[slot] !== 0) return this.slots[slot]! - 1;
    this.cells.reserve(end - start);
    this.cells.copy(bytes, start, end);
    this.ends.push(this.cells.length);
    this.slots[slot] = ++this.size;
    if (this.size * 2 > this.slots.length) this.grow();
    return this.size - 1;
  }

  private slotOf(bytes: Buffer, start: number, end: number): number {
    const { slots, ends } = this;
    const known = this.cells.bytes;
    const mask = slots.length - 1;
    for (let slot = hashOf(bytes, start, end) & mask; ; slot = (slot + 1) & mask) {
      const entry = slots[slot]!;
      if (entry === 0) return slot;
      const from = ends[entry - 1]!;
      let left = end - start;
      if (ends[entry]! - from !== left) continue;
      while (left > 0 && known[from + left - 1] === bytes[start + left - 1]) left--;
      if (left === 0) return slot;
    }
  }

  private grow(): void {
    const { cells, ends } = this;
    this.slots = new Int32Array(this.slots.length * 4);
    for (let n = 0; n < this.size; n++) this.slots[this.slotOf(cells.bytes, ends[n]!, ends[n + 1]!)] = n + 1;
  }
}
