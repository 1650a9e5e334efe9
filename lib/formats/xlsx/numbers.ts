import { DAY_SECONDS, isStorable, SERIAL_OF_1970 } from "@/lib/core/values/calendar";
import { sqlTime } from "@/lib/core/values/clock";

/** What a cell's format says its number means. `digits` is a code padded with zeros, such as a postcode. */
export type NumberStyle = { shows: "number" | "date" | "timestamp" | "clock" } | { shows: "digits"; width: number };

/** The ids of Excel's built-in formats, which a workbook does not spell out. Chinese and Japanese Excel have more of them. */
const DATES = [14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58];
const CLOCKS = [18, 19, 20, 21, 32, 33, 34, 35, 45, 46, 47, 55, 56];
const TIMESTAMP = 22;
/** A sheet keeps a date as a count of days, from one of two beginnings. */
export const DAYS_TO_1970 = { from1900: SERIAL_OF_1970, from1904: 24_107 };

/** `code` is the format as a person writes it, such as `yyyy-mm-dd`. A built-in format has only its id. */
export function numberStyle(id: number, code: string | undefined): NumberStyle {
  if (code === undefined)
    return {
      shows: id === TIMESTAMP ? "timestamp" : DATES.includes(id) ? "date" : CLOCKS.includes(id) ? "clock" : "number",
    };
  if (/^0{2,30}$/.test(code)) return { shows: "digits", width: code.length };
  // Quoted or escaped text, colours and locales may hold any letter, so they are taken out first.
  const letters = code.slice(0, 255).replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|am\/pm/gi, "");
  const hasClock = /[hs]/i.test(letters);
  if (/[yd]/i.test(letters) || (/m/i.test(letters) && !hasClock)) return { shows: hasClock ? "timestamp" : "date" };
  return { shows: hasClock ? "clock" : "number" };
}

function withMillis(text: string, millis: number): string {
  return millis % 1000 === 0 ? text : `${text}.${String(((millis % 1000) + 1000) % 1000).padStart(3, "0")}`;
}

/** Gives a whole number as digits alone. Programs in Java write it as a double: `1001.0`, or `1.0E7` from ten million on. */
export function plainWhole(stored: string): string {
  if (!stored.includes(".")) return stored;
  const value = Number(stored);
  return Number.isSafeInteger(value) ? String(value) : stored.replace(/\.0+$/, "");
}

/** A numeric cell as the text that a person meant by it. */
export function numberText(stored: string, style: NumberStyle | undefined, from1904: boolean): string {
  const value = Number(stored);
  if (stored === "" || !Number.isFinite(value)) return stored;
  if (style?.shows === "digits" && /^\d+$/.test(stored)) return stored.padStart(style.width, "0");
  // A double holds a time of this century to about a microsecond, and Excel keeps milliseconds.
  const millis = Math.round(value * DAY_SECONDS * 1000);
  if (style?.shows === "clock" && value >= 0 && value < 1000) {
    const seconds = Math.floor(millis / 1000);
    return withMillis(String(Math.floor(seconds / 3600)).padStart(2, "0") + sqlTime(seconds).slice(13), millis);
  }
  if (style && style.shows !== "number" && style.shows !== "digits" && value >= 1) {
    // Excel counts a 29 February 1900 that never was.
    const days = from1904 ? DAYS_TO_1970.from1904 : DAYS_TO_1970.from1900 - (value < 60 ? 1 : 0);
    const seconds = Math.floor(millis / 1000) - days * DAY_SECONDS;
    if (isStorable(seconds))
      return style.shows === "date" && millis % (DAY_SECONDS * 1000) === 0
        ? sqlTime(seconds).slice(0, 10)
        : withMillis(sqlTime(seconds), millis);
  }
  if (/^-?\d+$/.test(stored) || (stored.length < 16 && !/e/i.test(stored))) return stored;
  // Excel shows 15 digits. Those after them are the noise of binary fractions, as in 0.30000000000000004.
  const shown = Number(value.toPrecision(15));
  return Math.abs(shown) < 1e-6 && Math.abs(shown) >= 1e-12
    ? shown.toLocaleString("en", { maximumFractionDigits: 20 })
    : String(shown);
}
