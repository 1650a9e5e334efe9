// Sheets and their table of texts are hundreds of megabytes of XML. Scanning them as bytes, with no string or object
// made for a tag, is about ten times as fast as a general parser. The small parts of a workbook are left to one.
import { isUtf8 } from "node:buffer";
import { MAX_NESTING, MAX_RECORD_BYTES } from "@/lib/core/limits";
import { APOSTROPHE, COLON, CR, hasAt, isDigit, LF, QUOTE, SLASH, SPACE, ZERO } from "@/lib/core/values/ascii";
import type { Output } from "@/lib/core/values/output";
import { damagedFile, workbookTooLarge } from "../errors";

/** What `next` finds. `MORE` means that the bytes given so far are used up. */
export const MORE = 0;
export const OPEN = 1;
const CLOSE = 2;
type Found = typeof MORE | typeof OPEN | typeof CLOSE;

/** The only attributes that are kept, `r`, `s` and `t`, as indexes into `starts` and `ends`. */
export const REFERENCE = 0;
export const STYLE = 1;
export const TYPE = 2;

const EXCLAMATION = 33;
const HASH = 35;
const AMPERSAND = 38;
const SEMICOLON = 59;
const LESS = 60;
const EQUALS = 61;
const GREATER = 62;
const QUESTION = 63;
const LETTER_R = 114;
const LETTER_X = 120;

const ENDS_NAME = new Uint8Array(256).map((_, byte) =>
  Number(byte <= SPACE || "<>/=\"'&".includes(String.fromCharCode(byte))),
);
const NAMED_ENTITIES = Object.entries({ "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'" }).map(
  ([entity, character]) => ({ entity: Buffer.from(entity), code: character.charCodeAt(0) }),
);
const CDATA = Buffer.from("<![CDATA[");
const COMMENT = Buffer.from("<!--");
/** Follows the last piece, so that all before it counts as complete. */
const END = Buffer.from("<");

/** Up to three bytes, names have distinct hashes below this bit. It is set in the hash of a longer one. */
const LONG_NAME = 1 << 29;
const hashStep = (hash: number, byte: number): number => (Math.imul(hash, 257) + byte) & (LONG_NAME - 1);

/** The value of `XmlScanner.name` for a name of up to three letters. */
export const shortName = (name: string): number => Buffer.from(name).reduce(hashStep, 0);

/** The code point that an entity stands for, or NaN. `semicolon` is the place of its last byte. */
function codeOfEntity(bytes: Buffer, start: number, semicolon: number): number {
  if (bytes[start + 1] !== HASH) return NAMED_ENTITIES.find(({ entity }) => hasAt(bytes, start, entity))?.code ?? NaN;
  const base = bytes[start + 2] === LETTER_X ? 16 : 10;
  let code = 0;
  for (let at = start + (base === 16 ? 3 : 2); at < semicolon; at++) {
    const digit = isDigit(bytes[at]!) ? bytes[at]! - ZERO : parseInt(String.fromCharCode(bytes[at]!), base);
    code = code * base + digit;
  }
  return code;
}

/** Finds the tags in XML that arrives in pieces. It refuses XML that is not well formed, as far as values depend on that. */
export class XmlScanner {
  /** The current tag's name without its prefix, to be compared with a `shortName`. */
  name = 0;
  /** Where the values of an opening tag's attributes lie in `bytes`, with entities replaced. An absent one starts at 0. */
  readonly starts = new Int32Array(3);
  readonly ends = new Int32Array(3);
  bytes: Buffer = Buffer.allocUnsafeSlow(65_536);
  /** While this is set, the text between tags is added to it. */
  text: Output | null = null;

  private at = 0;
  private length = 0;
  /** The place of the last `<`. All that begins before it is complete, so the loops need no other bound. */
  private limit = -1;
  private readonly openNames = new Int32Array(MAX_NESTING);
  private depth = 0;
  private isEmptyTag = false;

  constructor(private readonly fileName: string) {}

  /** Takes the next piece, once `next` has asked for more. Without a piece, it marks the end. */
  feed(piece: Buffer = END): void {
    const left = this.length - this.at;
    if (left > MAX_RECORD_BYTES) throw workbookTooLarge(this.fileName);
    const length = left + piece.length;
    const bytes = length > this.bytes.length ? Buffer.allocUnsafeSlow(2 * length) : this.bytes;
    this.bytes.copy(bytes, 0, this.at, this.length);
    piece.copy(bytes, left);
    this.bytes = bytes;
    this.at = 0;
    this.length = length | 0;
    this.limit = bytes.subarray(0, length).lastIndexOf(LESS) | 0;
    if (this.limit > 0 && !isUtf8(bytes.subarray(0, this.limit))) this.refuse("not UTF-8");
  }

  /** Call it when `next` has used up the end. */
  checkComplete(): void {
    if (this.depth > 0 || this.at !== this.limit || this.name === 0) this.refuse("the XML is cut off");
  }

  next(): Found {
    if (this.isEmptyTag) {
      this.isEmptyTag = false;
      this.depth--;
      return CLOSE;
    }
    const { bytes, limit } = this;
    while (this.at < limit) {
      if (bytes[this.at] !== LESS) {
        this.readText();
        continue;
      }
      const second = bytes[this.at + 1];
      if (second === SLASH) return this.readClosingTag();
      if (second !== EXCLAMATION && second !== QUESTION) return this.readOpeningTag();
      if (!this.readOtherMarkup()) break;
    }
    return MORE;
  }

  refuse(cause: string): never {
    throw damagedFile(this.fileName, "xlsx", cause);
  }

  private readText(): void {
    const { bytes, text } = this;
    const start = this.at;
    let at = start;
    if (text === null) {
      while (bytes[at] !== LESS) at++;
      this.at = at;
      return;
    }
    text.reserve(this.limit - start);
    const target = text.bytes;
    let length = text.length;
    let isPlain = true;
    for (let byte; (byte = bytes[at]!) !== LESS; at++) {
      target[length++] = byte;
      if (byte === AMPERSAND || byte === CR) isPlain = false;
    }
    text.length = isPlain ? length : this.unescape(target, text.length, length, true);
    this.at = at;
  }

  /** Sets `name`, and returns where it ends. */
  private readName(start: number): number {
    const { bytes } = this;
    let hash = 0;
    let local = start;
    let at = start;
    for (let byte; ENDS_NAME[(byte = bytes[at]!)] === 0; at++) {
      if (byte === COLON) {
        hash = 0;
        local = at + 1;
      } else hash = hashStep(hash, byte);
    }
    if (at === local) this.refuse("a tag has no name");
    this.name = at - local > 3 ? hash | LONG_NAME : hash;
    return at;
  }

  private skipSpace(from: number): number {
    const { bytes } = this;
    let at = from;
    while (bytes[at]! <= SPACE) at++;
    return at;
  }

  private readClosingTag(): Found {
    const at = this.skipSpace(this.readName(this.at + 2));
    if (this.bytes[at] !== GREATER || this.openNames[--this.depth] !== this.name) this.refuse("tags do not match");
    this.at = at + 1;
    return CLOSE;
  }

  private readOpeningTag(): Found {
    const { bytes, starts } = this;
    let at = this.readName(this.at + 1);
    if (this.depth === MAX_NESTING) this.refuse("nested too deep");
    this.openNames[this.depth++] = this.name;
    starts[REFERENCE] = starts[STYLE] = starts[TYPE] = 0;
    while (bytes[at]! <= SPACE) {
      at = this.skipSpace(at);
      if (ENDS_NAME[bytes[at]!] === 0) at = this.readAttribute(at);
    }
    if ((this.isEmptyTag = bytes[at] === SLASH)) at++;
    if (bytes[at] !== GREATER) this.refuse("a tag is not closed");
    this.at = at + 1;
    return OPEN;
  }

  /** Returns where it ends. */
  private readAttribute(nameStart: number): number {
    const { bytes } = this;
    let at = nameStart + 1;
    while (ENDS_NAME[bytes[at]!] === 0) at++;
    const which = at === nameStart + 1 ? bytes[nameStart]! - LETTER_R : -1;
    at = this.skipSpace(at);
    if (bytes[at] !== EQUALS) this.refuse("an attribute has no value");
    at = this.skipSpace(at + 1);
    const quote = bytes[at++];
    if (quote !== QUOTE && quote !== APOSTROPHE) this.refuse("an attribute has no quotes");
    const start = at;
    let isPlain = true;
    for (let byte; (byte = bytes[at]) !== quote; at++) {
      if (byte === LESS) this.refuse("an attribute is not closed");
      if (byte === AMPERSAND) isPlain = false;
    }
    if (which >= REFERENCE && which <= TYPE) {
      this.starts[which] = start;
      this.ends[which] = isPlain ? at : this.unescape(bytes, start, at, true);
    }
    return at + 1;
  }

  /** Reads CDATA, a comment or a processing instruction, all of which may hold `<`. False if its end has not come yet. */
  private readOtherMarkup(): boolean {
    const { at, text } = this;
    const bytes = this.bytes.subarray(0, this.limit);
    const isData = hasAt(bytes, at, CDATA);
    const isComment = hasAt(bytes, at, COMMENT);
    // This refuses a DOCTYPE, as Excel does.
    if (!isData && !isComment && bytes[at + 1] !== QUESTION) this.refuse("unknown markup");
    const start = at + (isData ? CDATA.length : isComment ? COMMENT.length : 2);
    const closing = isData ? "]]>" : isComment ? "-->" : "?>";
    const end = bytes.indexOf(closing, start);
    if (end < 0) return false;
    if (isData && text !== null) {
      text.reserve(end - start);
      text.copy(bytes, start, end);
      text.length = this.unescape(text.bytes, text.length - (end - start), text.length, false);
    }
    this.at = end + closing.length;
    return true;
  }

  /** Turns line ends into line feeds, and entities into characters, in place. Returns the new end. */
  private unescape(bytes: Buffer, start: number, end: number, hasEntities: boolean): number {
    let to = start;
    for (let at = start; at < end; at++) {
      const byte = bytes[at]!;
      if (byte === AMPERSAND && hasEntities) {
        const entityStart = at;
        while (at < end && bytes[at] !== SEMICOLON) at++;
        const code = at < end ? codeOfEntity(bytes, entityStart, at) : NaN;
        if (!(code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff))) this.refuse("an unknown entity");
        if (code < 0x80) bytes[to++] = code;
        else to += bytes.write(String.fromCodePoint(code), to);
      } else if (byte === CR) {
        bytes[to++] = LF;
        if (at + 1 < end && bytes[at + 1] === LF) at++;
      } else bytes[to++] = byte;
    }
    return to;
  }
}
