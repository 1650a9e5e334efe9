import { CR, LF } from "@/lib/core/values/ascii";

export const NEED_MORE = -1;

/** Finds where records end, without looking at their cells. */
export interface Boundaries {
  /** How many rows the last record counts as: its lines or, in a JSON array, 1. */
  rows: number;
  /** The last record was judged without seeing all that follows, so its chunk must end with it. */
  endsChunk?: boolean;
  /** The last record has a quote that does not close. */
  broken?: boolean;
  /** The place after the record that starts at `at`, or NEED_MORE. `final` says that no bytes follow these. */
  next(bytes: Buffer, at: number, final: boolean): number;
}

/** The place after the line end at `at`. A last CR may be half of a CRLF. */
export function afterLineEnd(bytes: Buffer, at: number, final: boolean): number {
  if (at >= bytes.length) return final ? at : NEED_MORE;
  if (bytes[at] === LF) return at + 1;
  if (at + 1 === bytes.length && !final) return NEED_MORE;
  return bytes[at + 1] === LF ? at + 2 : at + 1;
}

export function lineEnd(bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && bytes[at] !== LF && bytes[at] !== CR) at++;
  return at;
}

export function countLineEnds(bytes: Buffer, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at++) if (bytes[at] === LF || (bytes[at] === CR && bytes[at + 1] !== LF)) count++;
  return count;
}

/** Finds the next occurrence of one byte. It remembers the place, so a rare byte is not searched for again on every line. */
export class Finder {
  private bytes?: Buffer;
  private from = 0;
  private found = 0;

  constructor(private readonly byte: number) {}

  /** The buffer's length if there is none. */
  next(bytes: Buffer, at: number): number {
    if (bytes !== this.bytes || at > this.found || at < this.from) {
      const found = bytes.indexOf(this.byte, at);
      this.found = found < 0 ? bytes.length : found;
      this.bytes = bytes;
      this.from = at;
    }
    return this.found;
  }
}

/** For formats in which each line is one record. */
export class LineBoundaries implements Boundaries {
  rows = 1;
  private readonly feeds = new Finder(LF);
  private readonly returns = new Finder(CR);

  end(bytes: Buffer, at: number): number {
    return Math.min(this.feeds.next(bytes, at), this.returns.next(bytes, at));
  }

  next(bytes: Buffer, at: number, final: boolean): number {
    return afterLineEnd(bytes, this.end(bytes, at), final);
  }
}
