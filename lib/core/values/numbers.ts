import { APOSTROPHE, COMMA, hasAt, isDigit, isLetter, MINUS, PLUS, POINT, SPACE, ZERO } from "./ascii";
import type { Output } from "./output";

export type DecimalSeparator = "." | ",";

export const MAX_PRECISION = 38;
/** A double holds any whole number of this many digits. */
export const FLOAT_WHOLE_DIGITS = 15;
const SMALLEST_FLOAT = 2.2250738585072014e-308;
const MAX_LENGTH = 100;
const EXPONENT = 101;
const DOLLAR = 36;
const YEN = Buffer.from("¥");
const PHONE_DIGITS = 7;
const DECORATED =
  /^(?<open>\()?(?<sign>[-+−])? ?(?<before>[$€£¥￥₹])? ?(?<inner>[-−])?(?<body>[\d.,'’ ]*\d) ?(?<after>[$€£¥元])? ?(?<trailing>-)?(?<close>\))?$/;

/** Rules out most cells as amounts with a currency or brackets, before a string is made of them. */
function mayBeDecorated(bytes: Buffer, start: number, end: number): boolean {
  let digits = false;
  for (let at = start; at < end; at++) {
    if (bytes[at]! > 127) return true;
    if (isLetter(bytes[at]!)) return false;
    digits ||= isDigit(bytes[at]!);
  }
  return digits && !(isDigit(bytes[start]!) && isDigit(bytes[end - 1]!));
}

/** A number taken apart, exactly. One object serves for many cells. */
export class NumberParts {
  /** Without leading zeros. */
  private readonly digits = new Uint8Array(MAX_LENGTH);
  count = 0;
  /** How many of the digits stand before the decimal separator, which may lie outside them. */
  private point = 0;
  negative = false;
  plus = false;
  /** The byte between groups of thousands, or 0. */
  group = 0;
  hasSeparator = false;
  /** `bare` has neither a decimal separator nor a sign, like the code `52e4`. */
  exponent: "none" | "bare" | "clear" = "none";
  currency = "";
  /** A leading zero or a phone number's plus: reading it as a number would lose something. */
  code = false;
  /** Like `(1)` or `5-`: in a column of unknown type, as likely a footnote or a code as a number. */
  doubtful = false;

  /** `separator` is the decimal separator's byte. With 0, a number that holds a point or a comma is refused. */
  scan(bytes: Buffer, start: number, end: number, separator: number): boolean {
    if (end - start > MAX_LENGTH) return false;
    this.currency = "";
    this.doubtful = false;
    if (this.scanPlain(bytes, start, end, separator)) return true;
    return (
      this.scanAfterSign(bytes, start, end, separator) ||
      (mayBeDecorated(bytes, start, end) && this.scanDecorated(bytes.toString("utf8", start, end), separator))
    );
  }

  get whole(): number {
    return this.count === 0 ? 0 : Math.max(this.point, 0);
  }

  /** Decimal places as written. */
  get scale(): number {
    return Math.max(this.count - this.point, 0);
  }

  /** Decimal places without trailing zeros. */
  get neededScale(): number {
    let count = this.count;
    while (count > 0 && this.digits[count - 1] === ZERO) count--;
    return count === 0 ? 0 : Math.max(count - this.point, 0);
  }

  /** Like 6.22202E+18, which is what a spreadsheet makes of a long id. Its last digits are lost. */
  get rounded(): boolean {
    return this.exponent !== "none" && this.whole > Math.max(this.count, 10);
  }

  get fits64Bits(): boolean {
    if (this.whole !== 19) return this.whole < 19;
    return this.digitText().padEnd(19, "0").slice(0, 19) <= `922337203685477580${this.negative ? 8 : 7}`;
  }

  /** Within the range in which a double keeps all its digits. */
  get fitsFloatRange(): boolean {
    if (this.count === 0 || Math.abs(this.point) < 300) return true;
    const size = Math.abs(this.toFloat());
    return size >= SMALLEST_FLOAT && size < Infinity;
  }

  private toFloat(): number {
    return Number(`${this.negative ? "-" : ""}0.${this.digitText()}0e${this.point}`);
  }

  /** With an exponent. The digits past the 32nd are far below a double's precision. */
  writeFloat(out: Output): void {
    if (this.count === 0) return out.byte(ZERO);
    if (this.negative) out.byte(MINUS);
    out.byte(ZERO);
    out.byte(POINT);
    out.copy(this.digits, 0, Math.min(this.count, 32));
    out.byte(EXPONENT);
    if (this.point < 0) out.byte(MINUS);
    out.integer(Math.abs(this.point));
  }

  /** Plain digits, with up to `maxScale` places. The caller has checked that only zeros are left off. */
  write(out: Output, maxScale: number): void {
    const { count, point, digits } = this;
    if (this.negative && count > 0) out.byte(MINUS);
    if (this.whole === 0) out.byte(ZERO);
    for (let i = 0; i < this.whole; i++) out.byte(i < count ? digits[i]! : ZERO);
    const scale = Math.min(this.scale, maxScale);
    if (scale > 0) out.byte(POINT);
    for (let i = point; i < point + scale; i++) out.byte(i < 0 ? ZERO : digits[i]!);
  }

  private digitText(): string {
    return String.fromCharCode(...this.digits.subarray(0, this.count));
  }

  private scanPlain(bytes: Uint8Array, start: number, end: number, separator: number): boolean {
    const { digits } = this;
    let at = start;
    this.negative = bytes[at] === MINUS;
    this.plus = bytes[at] === PLUS;
    if (this.negative || this.plus) at++;
    const startsWithZero = bytes[at] === ZERO;
    const groupSeparator = separator === POINT ? COMMA : separator === COMMA ? POINT : SPACE;
    let count = 0;
    let written = 0;
    let run = 0;
    let group = 0;
    for (; at < end; at++) {
      const byte = bytes[at]!;
      if (isDigit(byte)) {
        if (count > 0 || byte !== ZERO) digits[count++] = byte;
        written++;
        run++;
      } else if (byte === groupSeparator || byte === SPACE || byte === APOSTROPHE) {
        // India groups by two above the first thousand: 12,34,567.
        const regular =
          group === 0 ? run >= 1 && run <= 3 : byte === group && (run === 3 || (run === 2 && byte === COMMA));
        if (!regular || startsWithZero) return false;
        group = byte;
        run = 0;
      } else break;
    }
    if (group !== 0 && run !== 3) return false;
    let point = count;
    this.hasSeparator = at < end && separator !== 0 && bytes[at] === separator;
    if (this.hasSeparator) {
      const first = ++at;
      for (; at < end && isDigit(bytes[at]!); at++) {
        if (count > 0 || bytes[at] !== ZERO) digits[count++] = bytes[at]!;
        else point--;
      }
      if (at === first) return false;
    } else if (written === 0) return false;
    this.count = count;
    this.point = point;
    this.group = group;
    this.code =
      (startsWithZero && written > 1) ||
      (this.plus && !this.hasSeparator && group !== COMMA && written >= PHONE_DIGITS);
    this.exponent = "none";
    return at === end || (group === 0 && this.scanExponent(bytes, at, end));
  }

  private scanExponent(bytes: Uint8Array, start: number, end: number): boolean {
    if ((bytes[start]! | 32) !== EXPONENT) return false;
    const sign = bytes[start + 1];
    const signed = sign === MINUS || sign === PLUS;
    let at = start + (signed ? 2 : 1);
    if (at >= end || end - at > 3) return false;
    let power = 0;
    for (; at < end; at++) {
      if (!isDigit(bytes[at]!)) return false;
      power = power * 10 + bytes[at]! - ZERO;
    }
    this.point += sign === MINUS ? -power : power;
    this.exponent = signed || this.hasSeparator ? "clear" : "bare";
    return true;
  }

  /** `$12.50` and `¥12.50` fill whole files, so they are read without a string. */
  private scanAfterSign(bytes: Buffer, start: number, end: number, separator: number): boolean {
    const length = bytes[start] === DOLLAR ? 1 : hasAt(bytes, start, YEN) ? YEN.length : 0;
    if (length === 0 || start + length >= end || !this.scanPlain(bytes, start + length, end, separator)) return false;
    this.currency = length === 1 ? "$" : "¥";
    return true;
  }

  /** Money as statements print it: `¥12.50`, `1 300,25 €`, `(12.50)`, `12.50-`. */
  private scanDecorated(text: string, separator: number): boolean {
    const parts = DECORATED.exec(
      text.replace(/[\u00a0\u2009\u202f\uff01-\uff5e]/g, (sign) => sign.normalize("NFKC")),
    )?.groups;
    if (!parts || !parts.open !== !parts.close || (parts.before && parts.after)) return false;
    const signs = [parts.open, parts.sign, parts.inner, parts.trailing].filter(Boolean);
    const body = Buffer.from(parts.body!.replaceAll("’", "'"));
    if (signs.length > 1 || !this.scanPlain(body, 0, body.length, separator)) return false;
    this.currency = (parts.before ?? parts.after ?? "").replace(/[￥元]/, "¥");
    this.negative = signs.length === 1 && parts.sign !== "+";
    this.doubtful = Boolean(parts.open ?? parts.trailing) && !this.hasSeparator && !this.group && !this.currency;
    if (parts.sign === "+" && !this.hasSeparator && !this.currency) this.code = true;
    return true;
  }
}
