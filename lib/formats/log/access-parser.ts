import {
  BACKSLASH,
  firstFlag,
  flagEqual,
  fourOf,
  isDigit,
  isLetter,
  MINUS,
  QUOTE,
  SLASH,
  SPACE,
} from "@/lib/core/values/ascii";
import { LastView } from "@/lib/core/values/last-view";
import { IN_SCRATCH, QUOTE_FREE } from "../records";
import { ACCESS } from "./known-layouts";
import { LastText } from "./last-text";
import type { Cells, LineParser } from "./parser";
import type { TemplateLayout } from "./schema";
import { templateFields, TemplateParser } from "./template-parser";
import { skipBlanks } from "./words";

// The fields, in the order that the layout gives them.
const TIME = 0;
const CLIENT = 1;
const METHOD = 4;
const PATH = 5;
const PROTOCOL = 6;
const STATUS = 7;
const BYTES = 8;
const REFERRER = 9;
const USER_AGENT = 10;
const EXTRA = 11;

/** What follows the client in a line that can stand for others. */
const USUAL_MIDDLE = /^ - - \[\d\d\/\w{3}\/\d{4}(:\d\d){3} [+-]\d{4}\] "$/;
const SECONDS_AT = " - - [01/Mar/2026:09:05:".length;
const MIDDLE_BYTES = SECONDS_AT + '00 +0800] "'.length;
const WRITTEN_SECONDS_AT = "2026-03-01 09:05:".length;
const WRITTEN_TIME_BYTES = "2026-03-01 09:05:00 +0800".length;

const wordOf = (text: string): number => Buffer.from(text).readInt32LE();
const ABOVE_BLANKS = fourOf(SPACE + 1);
const HTTP = wordOf("HTTP");
const [HTTP_1_1, HTTP_2_0, HTTP_1_0] = ['1.1"', '2.0"', '1.0"'].map(wordOf);
const PROTOCOL_BYTES = "HTTP/1.1".length;
/** No word is read further than this beyond a line's end. */
const SLACK_BYTES = 48;

export const isAccessLayout = (layout: TemplateLayout, fields: string[]): boolean =>
  JSON.stringify([layout.head, layout.tails, layout.timeFormat, layout.dashes, layout.offset, fields]) ===
  JSON.stringify([ACCESS.head, ACCESS.tails, ACCESS.timeFormat, true, undefined, templateFields(ACCESS)]);

/** The place of the first quote, or of any byte below `below`. It may lie beyond `end`. */
function nextStop(view: DataView, below: number, from: number, end: number): number {
  let at = from;
  for (; at < end; at = (at + 4) | 0) {
    const word = view.getInt32(at, true);
    const flags = flagEqual(word, 0x22222222) | (((word - below) | 0) & ~word & 0x80808080);
    if (flags !== 0) return (at + firstFlag(flags)) | 0;
  }
  return at;
}

/** Quoted text that has no padding, and whose closing quote is not escaped. */
function isPlain(bytes: Buffer, start: number, end: number): boolean {
  const last = bytes[end - 1]!;
  return bytes[start]! > SPACE && last !== SPACE && last !== BACKSLASH;
}

function setUnlessDash({ bytes, starts, ends }: Cells, field: number, start: number, end: number): void {
  starts[field] = start;
  ends[field] = end - start === 1 && bytes[start] === MINUS ? start : end;
}

/**
 * Access logs are the largest, and nearly all their lines are alike: no user, the minute of the line before, and
 * nothing padded or escaped. Such a line is read here in half the time. Any other goes to the template.
 */
export class AccessParser implements LineParser {
  private readonly template: TemplateParser;
  private readonly lastView = new LastView();
  /** The text before and after the seconds of the last line. Its time still lies in the scratch buffer. */
  private readonly minute = new LastText();
  private readonly zone = new LastText();

  constructor(layout: TemplateLayout) {
    this.template = new TemplateParser(layout);
  }

  begins(bytes: Buffer, start: number, end: number): boolean {
    return this.template.begins(bytes, start, end);
  }

  parse(cells: Cells, start: number, end: number): "record" | "unmatched" {
    if (this.parseUsual(cells, start | 0, end | 0)) return "record";
    this.minute.forget();
    if (this.template.parse(cells, start, end) === "unmatched") return "unmatched";
    const at = cells.ends[CLIENT]!;
    if (at > start && USUAL_MIDDLE.test(cells.bytes.toString("latin1", at, at + MIDDLE_BYTES))) {
      this.minute.keep(cells.bytes, at, at + SECONDS_AT);
      this.zone.keep(cells.bytes, at + SECONDS_AT + 2, at + MIDDLE_BYTES);
    }
    return "record";
  }

  /** False, with no cell set, unless the line is of the usual kind. */
  private parseUsual(cells: Cells, start: number, end: number): boolean {
    const { bytes, starts, ends, flags, scratch } = cells;
    if (end + SLACK_BYTES > bytes.length) return false;
    const view = this.lastView.of(bytes);
    const clientEnd = nextStop(view, ABOVE_BLANKS, start, end);
    const seconds = clientEnd + SECONDS_AT;
    if (clientEnd - start < 2 || !this.minute.isAt(bytes, clientEnd, end) || !this.zone.isAt(bytes, seconds + 2, end))
      return false;
    const tens = bytes[seconds]!;
    const ones = bytes[seconds + 1]!;

    const method = clientEnd + MIDDLE_BYTES;
    let path = method;
    while (isLetter(bytes[path]!)) path++;
    if (!isDigit(tens) || !isDigit(ones) || path === method || bytes[path++] !== SPACE) return false;
    const protocol = nextStop(view, ABOVE_BLANKS, path, end) + 1;
    if (protocol > end || bytes[protocol - 1] !== SPACE || view.getInt32(protocol, true) !== HTTP) return false;
    const version = view.getInt32(protocol + 5, true);
    if (bytes[protocol + 4] !== SLASH || (version !== HTTP_1_1 && version !== HTTP_2_0 && version !== HTTP_1_0))
      return false;

    const status = protocol + PROTOCOL_BYTES + 2;
    let size = status;
    while (isDigit(bytes[size]!)) size++;
    if (bytes[status - 1] !== SPACE || size === status || bytes[size++] !== SPACE) return false;
    let sizeEnd = size;
    while (isDigit(bytes[sizeEnd]!)) sizeEnd++;
    if (sizeEnd === size || bytes[sizeEnd] !== SPACE || bytes[sizeEnd + 1] !== QUOTE) return false;

    const referrer = sizeEnd + 2;
    const referrerEnd = nextStop(view, 0, referrer, end);
    if (referrerEnd >= end || bytes[referrerEnd + 1] !== SPACE || bytes[referrerEnd + 2] !== QUOTE) return false;
    const agent = referrerEnd + 3;
    const agentEnd = nextStop(view, 0, agent, end);
    if (agentEnd >= end || !isPlain(bytes, referrer, referrerEnd) || !isPlain(bytes, agent, agentEnd)) return false;

    scratch.bytes[WRITTEN_SECONDS_AT] = tens;
    scratch.bytes[WRITTEN_SECONDS_AT + 1] = ones;
    cells.setCell(TIME, 0, (scratch.length = WRITTEN_TIME_BYTES), IN_SCRATCH);
    starts[CLIENT] = start;
    ends[CLIENT] = clientEnd;
    starts[METHOD] = method;
    ends[METHOD] = path - 1;
    starts[PATH] = path;
    ends[PATH] = protocol - 1;
    starts[PROTOCOL] = protocol;
    ends[PROTOCOL] = status - 2;
    starts[STATUS] = status;
    ends[STATUS] = size - 1;
    starts[BYTES] = size;
    ends[BYTES] = sizeEnd;
    setUnlessDash(cells, REFERRER, referrer, referrerEnd);
    setUnlessDash(cells, USER_AGENT, agent, agentEnd);
    flags[CLIENT] = flags[METHOD] = flags[PATH] = flags[PROTOCOL] = flags[REFERRER] = flags[USER_AGENT] = QUOTE_FREE;
    if (agentEnd + 1 < end) setUnlessDash(cells, EXTRA, skipBlanks(bytes, agentEnd + 1, end), end);
    return true;
  }
}
