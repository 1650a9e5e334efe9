import {
  filterTooDeep,
  filterTooLong,
  nothingAfter,
  nothingBefore,
  unclosedBracket,
  unclosedQuote,
  unopenedBracket,
} from "./errors";
import { MAX_FILTER_DEPTH, MAX_FILTER_LENGTH, type Operator, type Place, type Syntax, type Word } from "./syntax";

/** A Chinese keyboard types curly quotes. */
const CLOSING_QUOTE: Record<string, string | undefined> = { '"': '"', "“": "”" };
const JOINER = /(AND|OR)(?=[\s("“)]|$)/iy;
/** `not found` is two words to search for, but `not level:info` can only be a negation. */
const NEGATION = /NOT(?=[\s("“)]|$)|[Nn]ot(?=\s*\(|\s+(?:"[^"]*"|[^\s:]+):)|-(?![\s)-]|$)/y;
const NEGATIVE_NUMBER = /-\.?\d/y;
const OPERATOR = /[<>]=?/y;
const SPACE = /\s*/y;

/**
 * Reads a filter into a tree, or null if it is blank. `isColumn` settles the two spellings that are plain text
 * unless a column comes first: a full-width colon, and `status>=500`.
 */
export function parseFilter(text: string, isColumn: (name: string) => boolean): Syntax | null {
  if (text.length > MAX_FILTER_LENGTH) throw filterTooLong(text.length);
  return text.trim() === "" ? null : new Parser(text, isColumn).whole();
}

/** Where the parser stands: how deep, and inside which column's `column:( … )`, if any. */
interface Scope {
  depth: number;
  column?: Word;
}

class Parser {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly isColumn: (name: string) => boolean,
  ) {}

  whole(): Syntax {
    this.take(SPACE);
    const tree = this.atEnd() ? undefined : this.alternatives({ depth: 0 });
    if (!tree || this.at < this.text.length) throw unopenedBracket({ start: this.at, end: this.at + 1 });
    return tree;
  }

  private alternatives(scope: Scope): Syntax {
    const parts = [this.conjunction(scope)];
    while (this.takeJoiner("OR")) parts.push(this.conjunction(scope));
    return join("or", parts);
  }

  private conjunction(scope: Scope): Syntax {
    const parts = [this.term(scope)];
    while (!this.atEnd() && !this.seesJoiner("OR")) {
      this.takeJoiner("AND");
      parts.push(this.term(scope));
    }
    return join("and", parts);
  }

  private term(scope: Scope): Syntax {
    const start = this.at;
    if (scope.depth > MAX_FILTER_DEPTH) throw filterTooDeep({ start, end: start + 1 });
    const joiner = this.see(JOINER);
    if (joiner === "AND" || joiner === "OR") throw nothingBefore({ start, end: start + joiner.length }, joiner);
    if (!(scope.column && this.see(NEGATIVE_NUMBER)) && this.take(NEGATION)) {
      this.expectMore(start);
      const part = this.term({ ...scope, depth: scope.depth + 1 });
      return { kind: "not", part, start, end: part.end };
    }
    if (this.text[start] === "(") return this.group(scope);
    if (scope.column) return this.match(scope.column, start);
    const column = this.column();
    if (!column) {
      const value = this.word();
      return { kind: "search", value, start, end: value.end };
    }
    this.expectMore(start);
    return this.text[this.at] === "(" ? { ...this.group({ ...scope, column }), start } : this.match(column, start);
  }

  private group(scope: Scope): Syntax {
    const start = this.at++;
    this.expectMore(start);
    const inner = this.alternatives({ ...scope, depth: scope.depth + 1 });
    if (this.text[this.at] !== ")") throw unclosedBracket({ start, end: start + 1 });
    return { ...inner, start, end: ++this.at };
  }

  private match(column: Word, start: number): Syntax {
    const operator = (this.take(OPERATOR) ?? "=") as Operator;
    this.expectMore(start);
    const value = this.word();
    return { kind: "match", column, operator, value, start, end: value.end };
  }

  /** Takes `name:` if that is what comes next. */
  private column(): Word | undefined {
    const start = this.at;
    const word = this.word();
    const length = word.quoted ? word.end - start : word.text.search(/[:：<>]/);
    const name = word.quoted ? word : { ...word, text: word.text.slice(0, length), end: start + length };
    const mark = length > 0 ? (this.text[name.end] ?? "") : "";
    const found = mark === ":" || (/[：<>]/.test(mark) && this.isColumn(name.text));
    this.at = found ? name.end + (/[<>]/.test(mark) ? 0 : 1) : start;
    return found ? name : undefined;
  }

  /** A word runs to a space, or to a bracket that it did not open itself, as `f(x)` does. */
  private word(): Word {
    const start = this.at;
    const closing = CLOSING_QUOTE[this.text.charAt(start)];
    if (closing) return this.phrase(closing);
    for (let open = 0; this.at < this.text.length; this.at++) {
      const character = this.text.charAt(this.at);
      if (character === "(") open++;
      if (/\s/.test(character) || (character === ")" && open-- === 0)) break;
    }
    return { text: this.text.slice(start, this.at), quoted: false, start, end: this.at };
  }

  private phrase(closing: string): Word {
    const start = this.at++;
    let text = "";
    for (; this.text[this.at] !== closing; this.at++) {
      if (this.at >= this.text.length) throw unclosedQuote({ start, end: this.text.length });
      if (this.text[this.at] === "\\" && ["\\", closing].includes(this.text.charAt(this.at + 1))) this.at++;
      text += this.text[this.at];
    }
    return { text, quoted: true, start, end: ++this.at };
  }

  /** In lower case, `and` and `or` join only when something follows; otherwise they are words. */
  private seesJoiner(name: "AND" | "OR"): boolean {
    this.take(SPACE);
    const seen = this.see(JOINER);
    if (seen?.toUpperCase() !== name) return false;
    return seen === name || !/^\s*(\)|$)/.test(this.text.slice(this.at + name.length));
  }

  private takeJoiner(name: "AND" | "OR"): boolean {
    if (!this.seesJoiner(name)) return false;
    const start = this.at;
    this.at += name.length;
    this.expectMore(start);
    return true;
  }

  private expectMore(start: number): void {
    const place: Place = { start, end: this.at };
    if (this.atEnd()) throw nothingAfter(place, this.text.slice(start, place.end).trim());
  }

  private atEnd(): boolean {
    this.take(SPACE);
    return this.at >= this.text.length || this.text[this.at] === ")";
  }

  private see(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text)?.[0];
  }

  private take(pattern: RegExp): string | undefined {
    const seen = this.see(pattern);
    this.at += seen?.length ?? 0;
    return seen;
  }
}

function join(kind: "and" | "or", parts: Syntax[]): Syntax {
  const [first, last] = [parts[0]!, parts.at(-1)!];
  return parts.length === 1 ? first : { kind, parts, start: first.start, end: last.end };
}
