import type { RE2JS } from "re2js";
import { isDigit, isLetter } from "@/lib/core/values/ascii";

/** A step of the program that RE2JS compiles an expression into. */
interface Instruction {
  op: number;
  /** The next step. */
  out: number;
  /** The second choice, the place to capture, or the conditions to test. */
  arg: number;
  matchRune(codePoint: number): boolean;
}

// RE2's numbers for its operations.
const CHOICE = 1;
const CAPTURE = 3;
const CONDITION = 4;
const FAIL = 5;
const MATCH = 6;
const NOTHING = 7;
const CHARACTER = 8;
const ANY = 10;
const ANY_BUT_LINE_END = 11;
// A choice that repeats one character as often as it can is run as a loop.
const REPEAT = -1;
const REPEAT_ANY = -2;

// RE2's conditions. A line holds no line end, so those of a line and of a text are the same.
const AT_START = 1 | 4;
const AT_END = 2 | 8;
const AT_WORD_EDGE = 16;
const NOT_AT_WORD_EDGE = 32;

const UNDERSCORE = 95;
/** The work allowed for each byte of the line and each step of the program. */
const WORK_PER_BYTE = 16;
const MAX_OPEN_CHOICES = 1024;

const isCharacter = ({ op }: Instruction): boolean => op >= CHARACTER && op <= ANY_BUT_LINE_END;
const isWordCharacter = (byte: number): boolean => isLetter(byte) || isDigit(byte) || byte === UNDERSCORE;
const isContinuation = (byte: number): boolean => byte >> 6 === 2;
const widthOf = (lead: number): number => (lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);

function operationOf(program: Instruction[], step: number): number {
  const instruction = program[step]!;
  if (isCharacter(instruction)) return CHARACTER;
  const body = program[instruction.out]!;
  if (instruction.op !== CHOICE || !isCharacter(body) || body.out !== step) return instruction.op;
  return body.op >= ANY ? REPEAT_ANY : REPEAT;
}

function conditionsAt(bytes: Buffer, at: number, start: number, end: number): number {
  const isEdge = (at > start && isWordCharacter(bytes[at - 1]!)) !== (at < end && isWordCharacter(bytes[at]!));
  return (at === start ? AT_START : 0) | (at === end ? AT_END : 0) | (isEdge ? AT_WORD_EDGE : NOT_AT_WORD_EDGE);
}

/**
 * Runs RE2's program on a line of UTF-8 by trying its choices in order, which finds what RE2 finds. For the expressions
 * that people write this is several times faster. Its work is limited, and past the limit it gives up.
 */
export class Backtracker {
  /** The start and the end of each group in the last match, or -1. The whole match, group 0, is not recorded. */
  readonly places: Int32Array;
  private readonly program: Instruction[];
  /** For each step: its operation, `out` and `arg`. */
  private readonly code: Int32Array;
  /** For each step and each ASCII character, whether the step takes it. Other bytes have 0. */
  private readonly takes: Uint8Array;
  /** Choices to go back to, as a step and a range of places. A step below zero is a capture to take back. */
  private readonly stack = new Int32Array(3 * MAX_OPEN_CHOICES);
  private readonly firstStep: number;

  constructor(expression: RE2JS) {
    const { inst: program, start }: { inst: Instruction[]; start: number } = expression.re2().prog;
    this.program = program;
    this.firstStep = start;
    this.places = new Int32Array(2 * expression.groupCount() + 2);
    this.code = Int32Array.from(program.flatMap(({ out, arg }, step) => [operationOf(program, step), out, arg]));
    this.takes = new Uint8Array(256 * program.length);
    program.forEach((instruction, step) => {
      for (let byte = 0; byte < 128 && isCharacter(instruction); byte++)
        this.takes[256 * step + byte] = Number(instruction.matchRune(byte));
    });
  }

  /** Whether the line holds a match, or undefined if that is too much work to tell. */
  find(bytes: Buffer, start: number, end: number): boolean | undefined {
    const { code, takes, stack, places } = this;
    for (let index = 0; index < places.length; index++) places[index] = -1;
    let work = WORK_PER_BYTE * (end - start + this.program.length);
    let from = start;
    let at = start;
    let step = this.firstStep;
    let top = 0;
    while (--work > 0 && top < stack.length) {
      const operation = code[3 * step]!;
      const out = code[3 * step + 1]!;
      const arg = code[3 * step + 2]!;
      if (operation === CHARACTER) {
        const width = at >= end ? 0 : takes[256 * step + bytes[at]!]! || this.takeWide(step, bytes, at);
        at += width;
        step = out;
        if (width > 0) continue;
      } else if (operation === CAPTURE) {
        stack[top] = ~arg;
        stack[top + 1] = places[arg]!;
        top += 3;
        places[arg] = at;
        step = out;
        continue;
      } else if (operation <= CHOICE) {
        const least = at;
        if (operation === REPEAT_ANY) at = end;
        else if (operation === REPEAT) {
          const table = 256 * out;
          for (let width = 1; width > 0 && at < end; at += width) {
            while (at < end && takes[table + bytes[at]!] === 1) at++;
            width = at < end ? this.takeWide(out, bytes, at) : 0;
          }
          work -= at - least;
        }
        step = operation === CHOICE ? out : arg;
        if (operation !== CHOICE && at === least) continue;
        stack[top] = arg;
        stack[top + 1] = least;
        stack[top + 2] = operation === CHOICE ? at : at - 1;
        top += 3;
        continue;
      } else if (operation === MATCH) return true;
      else if (operation === NOTHING || (operation === CONDITION && !(arg & ~conditionsAt(bytes, at, start, end)))) {
        step = out;
        continue;
      } else if (operation !== CONDITION && operation !== FAIL) return undefined;
      else if (top === 0 && step === this.firstStep && arg & AT_START) return false;

      // This way has failed, so the last open choice is tried, or else the next place in the line.
      for (; top > 0 && stack[top - 3]! < 0; top -= 3) places[~stack[top - 3]!] = stack[top - 2]!;
      if (top > 0) {
        const least = stack[top - 2]!;
        step = stack[top - 3]!;
        for (at = stack[top - 1]!; at > least && isContinuation(bytes[at]!);) at--;
        if (at > least) stack[top - 1] = at - 1;
        else top -= 3;
      } else if (from < end) {
        at = from = Math.min(from + widthOf(bytes[from]!), end);
        step = this.firstStep;
      } else return false;
    }
    return undefined;
  }

  /** The bytes of the character at `at`, if it is not ASCII and the step takes it. Otherwise 0. */
  private takeWide(step: number, bytes: Buffer, at: number): number {
    const lead = bytes[at]!;
    if (lead < 0x80) return 0;
    const width = widthOf(lead);
    let codePoint = lead & (0x7f >> width);
    for (let index = 1; index < width; index++) codePoint = (codePoint << 6) | (bytes[at + index]! & 0x3f);
    return this.program[step]!.matchRune(codePoint) ? width : 0;
  }
}
