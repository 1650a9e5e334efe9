import { BACKSLASH, firstFlag, flagEqual, fourOf, isDigit, MINUS, POINT, QUOTE, SPACE } from "@/lib/core/values/ascii";
import { LastView } from "@/lib/core/values/last-view";
import { afterLineEnd, lineEnd } from "../boundaries";
import type { Parts, Slot } from "./schema";
import { slotKind } from "./slot-kinds";
import { type LogTimeScanner, NO_MATCH } from "./time-scanner";
import { isBlank, isLevel, skipBlanks, wordEnd } from "./words";

const OPEN = 91;
const CLOSE = 93;

/** A slot and the literal after it. Only a template's first step may lack the slot. */
export interface Step {
  name: string;
  kind: Slot["kind"] | "none";
  literal: Buffer;
  /** A line end follows the literal. */
  breaksLine: boolean;
}

// The loop that matches reads each step as a row of integers, which is twice as fast as reading an object.
/** How the slot's end is found. */
const MODE = 0;
/** The literal's first byte, four times over. */
const STOP_AT = 1;
/** A search also stops at any byte below this one, four times over. */
const STOP_BELOW = 2;
/** The literal as a word, to compare under a mask. One that does not fit has a word that nothing equals. */
const WORD = 3;
const MASK = 4;
const LENGTH = 5;
const ROW = 6;

const TO_LITERAL = 0;
const TO_LINE_END = 1;
const DIGITS = 2;
const TIME = 3;
const OTHER = 4;

const isWord = ({ kind }: Step): boolean => kind === "word" || kind === "class";
const runsToLiteral = (step: Step): boolean => isWord(step) || step.kind === "text" || step.kind === "request";

function stepsOf(parts: Parts): Step[] {
  const steps: Step[] = [];
  for (const part of parts) {
    const [name, kind] = typeof part === "string" ? (["", "none"] as const) : [part.name, slotKind(part.kind)];
    if (kind !== "none" || steps.length === 0) steps.push({ name, kind, literal: Buffer.alloc(0), breaksLine: false });
    const step = steps.at(-1)!;
    if (part === "\n") step.breaksLine = true;
    else if (typeof part === "string")
      step.literal = Buffer.from((step.literal.toString() + part).replace(/[ \t]+/g, " "));
  }
  return steps;
}

function rowOf(step: Step): number[] {
  const { kind, literal, breaksLine } = step;
  const ownMode = kind === "digits" ? DIGITS : kind === "time" ? TIME : OTHER;
  const isSimple = literal.length <= 4 && !breaksLine && kind !== "class";
  return [
    runsToLiteral(step) ? (literal.length > 0 ? TO_LITERAL : TO_LINE_END) : ownMode,
    fourOf(literal[0] ?? 0),
    isWord(step) || literal[0] === SPACE ? fourOf(SPACE + 1) : 0,
    isSimple ? Buffer.concat([literal], 4).readInt32LE() : 1,
    isSimple ? 2 ** (8 * literal.length) - 1 : 0,
    literal.length,
  ];
}

/** The place after the literal at `from`, or NO_MATCH. Its spaces also match at the end of the line. */
function afterLiteral(literal: Buffer, bytes: Buffer, from: number, end: number): number {
  let at = from;
  for (let index = 0; index < literal.length; index++) {
    const byte = literal[index]!;
    if (byte === SPACE) {
      if (at < end && !isBlank(bytes[at]!)) return NO_MATCH;
      at = skipBlanks(bytes, at, end);
    } else if (at >= end || bytes[at++] !== byte) return NO_MATCH;
  }
  return at;
}

/** A dot or a capital tells the name of a class or module from the first word of a message. */
function isClassName(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start + 1; at < end; at++) if (bytes[at] === POINT || (bytes[at]! - 65) >>> 0 < 26) return true;
  return false;
}

/** The end of syslog's structured data: a dash, or elements in brackets. */
function structuredEnd(bytes: Buffer, start: number, end: number): number {
  if (bytes[start] === MINUS) return start + 1;
  if (bytes[start] !== OPEN) return NO_MATCH;
  for (let at = start, quoted = false; at < end; at++) {
    if (bytes[at] === BACKSLASH) at++;
    else if (bytes[at] === QUOTE) quoted = !quoted;
    else if (bytes[at] === CLOSE && !quoted && bytes[at + 1] !== OPEN) return at + 1;
  }
  return NO_MATCH;
}

/** Matches literals and slots against bytes. It never goes back, so its time is linear in the line. */
export class Template {
  readonly steps: Step[];
  /** For each step, where the last match found the start and the end of its slot's text. */
  readonly places: Int32Array;
  /** The end of the last line that the last match reached. */
  lineEnd = 0;
  private readonly rows: Int32Array;
  private readonly endsWithSpace: boolean;
  private readonly lastView = new LastView();

  constructor(
    parts: Parts,
    private readonly time?: LogTimeScanner,
  ) {
    this.steps = stepsOf(parts);
    this.places = new Int32Array(2 * this.steps.length);
    this.rows = Int32Array.from(this.steps.flatMap(rowOf));
    const last = this.steps.at(-1);
    this.endsWithSpace = last?.literal.at(-1) === SPACE && !last.breaksLine;
  }

  /** The place after the match that starts at `start`, or NO_MATCH. Only a line end in the template passes `firstEnd`. */
  match(bytes: Buffer, start: number, firstEnd: number, recordEnd: number = firstEnd): number {
    const { rows, places } = this;
    const view = this.lastView.of(bytes);
    const lastWord = (bytes.length - 4) | 0;
    let at = start | 0;
    let end = (this.lineEnd = firstEnd | 0);
    for (let row = 0, place = 0; row < rows.length; row += ROW, place += 2) {
      // Loggers pad a slot on either side. An indented line, though, is the continuation of a record.
      if (at < end && bytes[at]! <= SPACE && (row > 0 || this.steps[0]!.kind === "level"))
        at = skipBlanks(bytes, at, end) | 0;
      const from = (places[place] = at);
      const mode = rows[row + MODE];
      if (mode === TO_LITERAL) {
        const stopAt = rows[row + STOP_AT]!;
        const stopBelow = rows[row + STOP_BELOW]!;
        const limit = end < lastWord ? end : lastWord;
        for (; at < limit; at = (at + 4) | 0) {
          const word = view.getInt32(at, true);
          const flags = flagEqual(word, stopAt) | (((word - stopBelow) | 0) & ~word & 0x80808080);
          if (flags === 0) continue;
          at = (at + firstFlag(flags)) | 0;
          break;
        }
        if (at > end) at = end;
      } else if (mode === TO_LINE_END) at = end;
      else if (mode === DIGITS && at < end && isDigit(bytes[at]!)) while (++at < end && isDigit(bytes[at]!));
      else at = (mode === TIME ? this.time!.scan(bytes, at, end) : this.slotEnd(place >> 1, bytes, at, end)) | 0;
      if (at === NO_MATCH) return NO_MATCH;
      places[place + 1] = at;
      const after = (at + rows[row + LENGTH]!) | 0;
      const before = at > from ? bytes[at - 1] : 0;
      // Nearly always the literal stands here byte for byte, with no padding or backslash before it.
      if (
        after <= end &&
        at <= lastWord &&
        (view.getInt32(at, true) & rows[row + MASK]!) === rows[row + WORD] &&
        before !== SPACE &&
        before !== BACKSLASH
      )
        at = after;
      else {
        at = this.finishStep(place >> 1, bytes, recordEnd) | 0;
        if (at === NO_MATCH) return NO_MATCH;
        end = this.lineEnd | 0;
      }
    }
    return this.endsWithSpace ? skipBlanks(bytes, at, end) : at;
  }

  /** For the slots whose own text shows where they end. */
  private slotEnd(index: number, bytes: Buffer, start: number, end: number): number {
    const { kind } = this.steps[index]!;
    if (kind === "none") return start;
    if (start >= end) return NO_MATCH;
    if (kind === "structured") return structuredEnd(bytes, start, end);
    if (kind === "letter") return "VDIWEFA".includes(String.fromCharCode(bytes[start]!)) ? start + 1 : NO_MATCH;
    if (kind === "level") {
      const stop = wordEnd(bytes, start, end);
      return isLevel(bytes, start, stop) ? stop : NO_MATCH;
    }
    let at = start;
    while (at < end && isDigit(bytes[at]!)) at++;
    return at > start ? at : kind === "digits" && bytes[at] === MINUS ? at + 1 : NO_MATCH;
  }

  /** The place after the step's literal and line end, or NO_MATCH. */
  private finishStep(index: number, bytes: Buffer, recordEnd: number): number {
    const { places, lineEnd: end } = this;
    const step = this.steps[index]!;
    const { kind, literal } = step;
    let at = places[2 * index + 1]!;
    if (this.rows[index * ROW + MODE] === TO_LITERAL) at = this.runToLiteral(index, bytes);
    else if (literal.length > 0)
      at = afterLiteral(literal, bytes, kind === "none" || literal[0] === SPACE ? at : skipBlanks(bytes, at, end), end);
    if (at === NO_MATCH || (kind === "class" && !isClassName(bytes, places[2 * index]!, places[2 * index + 1]!)))
      return NO_MATCH;
    if (!step.breaksLine) return at;
    if (at < end || end >= recordEnd) return NO_MATCH;
    at = afterLineEnd(bytes, end, true);
    this.lineEnd = lineEnd(bytes, at);
    return at;
  }

  /** Ends the slot at the first place where its literal stands, and passes that. A quote after a backslash is text. */
  private runToLiteral(index: number, bytes: Buffer): number {
    const { places, lineEnd: end } = this;
    const step = this.steps[index]!;
    const first = step.literal[0];
    const start = places[2 * index]!;
    for (let at = places[2 * index + 1]!; at <= end; at++) {
      while (at < end && bytes[at] !== first && !isBlank(bytes[at]!)) at++;
      let escapes = 0;
      if (first === QUOTE) while (at - escapes > start && bytes[at - escapes - 1] === BACKSLASH) escapes++;
      const after = escapes % 2 === 0 ? afterLiteral(step.literal, bytes, at, end) : NO_MATCH;
      if (after !== NO_MATCH) {
        while (at > start && bytes[at - 1] === SPACE) at--;
        places[2 * index + 1] = at;
        return after;
      }
      if (at < end && isBlank(bytes[at]!)) {
        if (isWord(step)) return NO_MATCH;
        at = skipBlanks(bytes, at, end) - 1;
      }
    }
    return NO_MATCH;
  }
}
