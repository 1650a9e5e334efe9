import { BACKSLASH, COLON, COMMA, hasAt, isDigit, MINUS, PLUS, POINT, QUOTE, SPACE, ZERO } from "@/lib/columns/ascii";
import { afterLineEnd, LineBoundaries, NEED_MORE } from "../boundaries";
import { MAX_FIELDS, MAX_KEY_LENGTH, MAX_NESTING } from "../limits";
import { BARE_NUMBER, IN_SCRATCH, Records } from "../records";
import type { JsonFormat } from "../types";
import { KeyNode } from "./keys";
import { CLOSE_ARRAY, CLOSE_OBJECT, nextInString, OPEN_ARRAY, OPEN_OBJECT, skipGap, valueEnd } from "./tokens";
import { unescapeInto } from "./unescape";

const BAD = -1;
const WORDS = ["true", "false", "null", "NaN"].map((word) => Buffer.from(word));
const BOM = Buffer.from("\ufeff");

/** Reads objects into cells. Each step takes a place and gives the place after what it read, or BAD. */
export class JsonRecords extends Records {
  private readonly root = new KeyNode("", Buffer.alloc(0), false);
  private readonly fieldByPath: Map<string, number>;
  private readonly lines: LineBoundaries | null;
  /** The last row that had each field. */
  private seenIn: Int32Array;
  private readonly newlyPlaced: KeyNode[] = [];
  private nodes = 0;
  private at = 0;
  private limit: number;
  private escaped = false;

  constructor(
    private readonly format: JsonFormat,
    bytes: Buffer,
    firstRow: number,
  ) {
    super(bytes, [...format.fields]);
    this.fieldByPath = new Map(format.fields.map((path, field) => [path, field]));
    this.lines = format.kind === "jsonl" ? new LineBoundaries() : null;
    this.seenIn = new Int32Array(this.starts.length);
    this.limit = bytes.length;
    this.row = firstRow - 1;
  }

  next(): boolean {
    const known = this.fields.length;
    if (!(this.lines === null ? this.nextElement() : this.nextLine(this.lines))) return false;
    if (this.fields.length > known) this.settleNewFields(known);
    return true;
  }

  /** What looks like a key in a broken record may be anything. */
  private settleNewFields(known: number): void {
    const nodes = this.newlyPlaced.splice(0);
    if (this.problem === null) return;
    for (const path of this.fields.splice(known)) this.fieldByPath.delete(path);
    for (const node of nodes) node.field = -1;
  }

  private nextElement(): boolean {
    const { bytes } = this;
    this.start = skipGap(bytes, this.at);
    if (this.start >= bytes.length) return false;
    this.row++;
    let end = this.record(this.start);
    if (end === BAD) end = valueEnd(bytes, this.start);
    this.at = this.end = end === NEED_MORE ? bytes.length : end;
    return true;
  }

  private nextLine(lines: LineBoundaries): boolean {
    const { bytes } = this;
    while (this.at < bytes.length) {
      this.row++;
      this.start = this.at;
      this.limit = this.end = lines.end(bytes, this.start);
      this.at = afterLineEnd(bytes, this.end, true);
      const first = this.space(hasAt(bytes, this.start, BOM) ? this.start + BOM.length : this.start);
      if (first === this.end) {
        this.skippedLines++;
        continue;
      }
      const end = this.record(first);
      if (end !== BAD && end < this.end && Math.min(skipGap(bytes, end), this.end) < this.end)
        this.problem = "not valid JSON";
      return true;
    }
    return false;
  }

  private record(start: number): number {
    this.problem = null;
    this.scratch.length = 0;
    const end = this.bytes[start] === OPEN_OBJECT ? this.object(start, this.root, 1) : this.fail("not a JSON object");
    if (end === BAD) this.problem ??= "not valid JSON";
    const { seenIn, row } = this;
    for (let field = 0; field < this.fields.length; field++) if (seenIn[field] !== row) this.setCell(field, 0, 0, 0);
    return end;
  }

  private fail(problem: string): number {
    this.problem = problem;
    return BAD;
  }

  private space(from: number): number {
    const { bytes, limit } = this;
    let at = from;
    while (at < limit && bytes[at]! <= SPACE) at++;
    return at;
  }

  private object(start: number, parent: KeyNode, depth: number): number {
    const { bytes } = this;
    if (depth > MAX_NESTING) return this.fail(`nested more than ${MAX_NESTING} deep`);
    let previous: KeyNode | null = null;
    for (let at = this.space(start + 1); at < this.limit; at = this.space(at + 1)) {
      if (bytes[at] === CLOSE_OBJECT) return at + 1;
      let node: KeyNode | null = previous === null ? parent.first : previous.next;
      if (node === null || !node.standsAt(this.view, at, this.limit)) {
        if ((node = this.findKey(at, parent)) === null) return BAD;
        if (previous === null) parent.first = node;
        else previous.next = node;
      }
      previous = node;
      at = this.space(at + node.length);
      if (bytes[at] !== COLON) return BAD;
      at = this.space(at + 1);
      at = bytes[at] === OPEN_OBJECT && !node.unsplit ? this.object(at, node, depth + 1) : this.value(at, node, depth);
      if (at === BAD) return BAD;
      at = this.space(at);
      if (bytes[at] !== COMMA) return bytes[at] === CLOSE_OBJECT ? at + 1 : BAD;
    }
    return BAD;
  }

  private findKey(start: number, parent: KeyNode): KeyNode | null {
    const { bytes, scratch } = this;
    const end = bytes[start] === QUOTE ? this.string(start) : BAD;
    if (end === BAD) return null;
    const written = bytes.toString("latin1", start, end);
    let node = parent.children.get(written);
    if (node !== undefined) return node;
    const mark = scratch.length;
    if (!unescapeInto(scratch, bytes, start + 1, end - 1)) return null;
    const key = scratch.bytes.toString("utf8", mark, scratch.length);
    const path = parent === this.root ? key : `${parent.path}.${key}`;
    if (path.length > MAX_KEY_LENGTH) {
      this.fail(`a key is longer than ${MAX_KEY_LENGTH} characters`);
      return null;
    }
    node = new KeyNode(path, bytes.subarray(start, end), this.format.unsplit.includes(path));
    if (this.nodes++ < 4 * MAX_FIELDS) parent.children.set(written, node);
    return node;
  }

  private fieldOf(node: KeyNode): number {
    let field = this.fieldByPath.get(node.path);
    if (field === undefined) {
      // Past the limit all keys share the last field. The caller sees the count and refuses the file.
      if (this.fields.length > MAX_FIELDS) return MAX_FIELDS;
      this.fieldByPath.set(node.path, (field = this.fields.push(node.path) - 1));
      if (field >= this.starts.length) this.grow(field * 2);
    }
    this.newlyPlaced.push(node);
    return (node.field = field);
  }

  private grow(size: number): void {
    const larger = <T extends Int32Array | Uint8Array>(next: T, old: T): T => (next.set(old), next);
    this.starts = larger(new Int32Array(size), this.starts);
    this.ends = larger(new Int32Array(size), this.ends);
    this.seenIn = larger(new Int32Array(size), this.seenIn);
    this.flags = larger(new Uint8Array(size), this.flags);
  }

  private value(start: number, node: KeyNode, depth: number): number {
    const { bytes, scratch } = this;
    const field = node.field >= 0 ? node.field : this.fieldOf(node);
    if (this.seenIn[field] === this.row) return this.fail("a key appears twice");
    this.seenIn[field] = this.row;
    const first = bytes[start]!;
    const mark = scratch.length;
    let end: number;
    if (first === QUOTE) {
      end = this.string(start);
      if (end === BAD || !this.escaped) this.setCell(field, start + 1, end - 1, 0);
      else if (unescapeInto(scratch, bytes, start + 1, end - 1)) this.setCell(field, mark, scratch.length, IN_SCRATCH);
      else return BAD;
    } else if (first === MINUS || isDigit(first)) {
      this.setCell(field, start, (end = this.number(start)), BARE_NUMBER);
    } else if (first === OPEN_ARRAY || first === OPEN_OBJECT) {
      end = this.compact(start, depth + 1);
      this.setCell(field, mark, scratch.length, IN_SCRATCH);
    } else {
      end = this.word(start);
      this.setCell(field, start, (first | 32) === 110 ? start : end, 0);
    }
    return end;
  }

  private string(start: number): number {
    const { bytes, limit } = this;
    this.escaped = false;
    for (let at = start + 1; (at = nextInString(this.view, at, limit)) < limit; at++) {
      const byte = bytes[at]!;
      if (byte === QUOTE) return at + 1;
      if (byte === BACKSLASH) {
        this.escaped = true;
        at++;
      }
    }
    return BAD;
  }

  private digits(start: number): number {
    const { bytes, limit } = this;
    let at = start;
    while (at < limit && isDigit(bytes[at]!)) at++;
    return at === start ? BAD : at;
  }

  private number(start: number): number {
    const { bytes } = this;
    const first = bytes[start] === MINUS ? start + 1 : start;
    let at = this.digits(first);
    if (at === BAD || (bytes[first] === ZERO && at > first + 1)) return BAD;
    if (bytes[at] === POINT) at = this.digits(at + 1);
    if (at === BAD || (bytes[at]! | 32) !== 101) return at;
    return this.digits(bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
  }

  /** Python writes NaN for a missing number. */
  private word(start: number): number {
    for (const word of WORDS) if (hasAt(this.bytes, start, word)) return start + word.length;
    return BAD;
  }

  /** Checks a value and copies it to `scratch` in one spelling, however the file spaces and escapes it. */
  private compact(start: number, depth: number): number {
    const { bytes, scratch } = this;
    const first = bytes[start]!;
    if (first !== OPEN_ARRAY && first !== OPEN_OBJECT) return this.compactScalar(start);
    if (depth > MAX_NESTING) return this.fail(`nested more than ${MAX_NESTING} deep`);
    const closing = first === OPEN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT;
    scratch.reserve(2);
    scratch.byte(first);
    let at = this.space(start + 1);
    for (let members = 0; bytes[at] !== closing; members++) {
      if (members > 0) scratch.byte(COMMA);
      if (first === OPEN_OBJECT) {
        if (bytes[at] !== QUOTE || (at = this.compactScalar(at)) === BAD || bytes[(at = this.space(at))] !== COLON)
          return BAD;
        scratch.byte(COLON);
        at = this.space(at + 1);
      }
      if ((at = this.compact(at, depth + 1)) === BAD) return BAD;
      at = this.space(at);
      if (bytes[at] === COMMA) at = this.space(at + 1);
      else if (bytes[at] !== closing) return BAD;
    }
    scratch.reserve(2);
    scratch.byte(closing);
    return at + 1;
  }

  private compactScalar(start: number): number {
    const { bytes, scratch } = this;
    const first = bytes[start]!;
    const end =
      first === QUOTE ? this.string(start) : first === MINUS || isDigit(first) ? this.number(start) : this.word(start);
    if (end === BAD) return BAD;
    if (first === QUOTE && this.escaped) {
      const mark = scratch.length;
      if (!unescapeInto(scratch, bytes, start + 1, end - 1)) return BAD;
      const text = scratch.bytes.toString("utf8", mark, scratch.length);
      scratch.length = mark;
      scratch.text(JSON.stringify(text));
    } else {
      scratch.reserve(end - start);
      scratch.copy(bytes, start, end);
    }
    scratch.reserve(2);
    return end;
  }
}
