import { MAX_NESTING } from "@/lib/core/limits";
import {
  BACKSLASH,
  COLON,
  COMMA,
  hasAt,
  isDigit,
  MINUS,
  PLUS,
  POINT,
  QUOTE,
  SPACE,
  ZERO,
} from "@/lib/core/values/ascii";
import { type Reason, TOO_DEEP } from "../reasons";
import { Records } from "../records";
import { CLOSE_ARRAY, CLOSE_OBJECT, nextInString, OPEN_ARRAY, OPEN_OBJECT } from "./tokens";
import { unescapeInto } from "./unescape";

export const BAD = -1;
const WORDS = ["true", "false", "null", "NaN"].map((word) => Buffer.from(word));

/** Reads the values inside a JSON record. Each method takes an offset, and returns the offset after the value, or BAD. */
export abstract class JsonValues extends Records {
  /** Where the record must have ended. */
  protected limit = this.bytes.length;
  /** Whether the last string held a backslash. */
  protected escaped = false;

  protected fail(problem: Reason): number {
    this.problem = problem;
    return BAD;
  }

  protected space(from: number): number {
    const { bytes, limit } = this;
    let at = from;
    while (at < limit && bytes[at]! <= SPACE) at++;
    return at;
  }

  protected string(start: number): number {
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

  protected number(start: number): number {
    const { bytes } = this;
    const first = bytes[start] === MINUS ? start + 1 : start;
    let at = this.digits(first);
    if (at === BAD || (bytes[first] === ZERO && at > first + 1)) return BAD;
    if (bytes[at] === POINT) at = this.digits(at + 1);
    if (at === BAD || (bytes[at]! | 32) !== 101) return at;
    return this.digits(bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
  }

  /** Python writes NaN for a missing number. */
  protected word(start: number): number {
    for (const word of WORDS) if (hasAt(this.bytes, start, word)) return start + word.length;
    return BAD;
  }

  /** Checks a value and copies it to `scratch` in one spelling, however the file spaces and escapes it. */
  protected compact(start: number, depth: number): number {
    const { bytes, scratch } = this;
    const first = bytes[start]!;
    if (first !== OPEN_ARRAY && first !== OPEN_OBJECT) return this.compactScalar(start);
    if (depth > MAX_NESTING) return this.fail(TOO_DEEP);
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
