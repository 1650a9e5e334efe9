import { MAX_FIELDS, MAX_KEY_LENGTH, MAX_NESTING } from "@/lib/core/limits";
import { COLON, COMMA, hasAt, isDigit, MINUS, QUOTE } from "@/lib/core/values/ascii";
import { afterLineEnd, LineBoundaries, NEED_MORE } from "../boundaries";
import { KEY_TOO_LONG, TOO_DEEP } from "../reasons";
import { BARE_NUMBER, IN_SCRATCH } from "../records";
import { KeyNode } from "./keys";
import type { JsonFormat } from "./schema";
import { CLOSE_OBJECT, OPEN_ARRAY, OPEN_OBJECT, skipGap, valueEnd } from "./tokens";
import { unescapeInto } from "./unescape";
import { BAD, JsonValues } from "./values";

const BOM = Buffer.from("\ufeff");

/** Reads objects into cells. */
export class JsonRecords extends JsonValues {
  private readonly root = new KeyNode("", Buffer.alloc(0), false);
  private readonly fieldByPath: Map<string, number>;
  private readonly lines: LineBoundaries | null;
  /** The last row that had each field. */
  private seenIn: Int32Array;
  private readonly newlyPlaced: KeyNode[] = [];
  private nodes = 0;
  private at = 0;

  constructor(
    private readonly format: JsonFormat,
    bytes: Buffer,
    firstRow: number,
  ) {
    super(bytes, [...format.fields]);
    this.fieldByPath = new Map(format.fields.map((path, field) => [path, field]));
    this.lines = format.kind === "jsonl" ? new LineBoundaries() : null;
    this.seenIn = new Int32Array(this.starts.length);
    this.row = firstRow - 1;
  }

  next(): boolean {
    const known = this.fields.length;
    if (!(this.lines === null ? this.nextElement() : this.nextLine(this.lines))) return false;
    if (this.fields.length > known) this.settleNewFields(known);
    return true;
  }

  /** Forgets the fields that a broken record added, because what looks like a key there may be any text. */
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

  private object(start: number, parent: KeyNode, depth: number): number {
    const { bytes } = this;
    if (depth > MAX_NESTING) return this.fail(TOO_DEEP);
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
      this.fail(KEY_TOO_LONG);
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
    if (this.seenIn[field] === this.row && field < MAX_FIELDS) return this.fail("a key appears twice");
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
}
