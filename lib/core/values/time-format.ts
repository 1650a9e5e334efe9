import { MillraceError } from "../errors";
import { MINUS, SPACE } from "./ascii";
import { fullYear, MONTHS, type ShortYear, type TimeCursor, WEEKDAYS } from "./time-cursor";
import type { DigitTimes } from "./digit-times";
import { scanTime } from "./times";

/** How one column writes its times. */
export interface TimeSpelling {
  /** Letters as in Java and Luxon: `dd/MM/yy HH:mm`. */
  format?: string;
  year?: number;
  digits?: DigitTimes;
  shortYear?: ShortYear;
}

export type TimeScanner = (cursor: TimeCursor, bytes: Uint8Array, start: number, end: number) => boolean;
type Step = (cursor: TimeCursor) => boolean;

function numberStep(field: "month" | "day" | "hour" | "minute" | "second"): Step {
  return (cursor) => {
    cursor[field] = cursor.number(2);
    return cursor.width > 0;
  };
}

const STEPS: Array<[token: RegExp, step: Step]> = [
  [/^(yyyy|YYYY|y)$/, (cursor) => ((cursor.year = cursor.number(4)), cursor.width === 4)],
  [
    /^(yy|YY)$/,
    (cursor) => {
      cursor.year = fullYear(cursor.number(2));
      return cursor.width === 2;
    },
  ],
  [/^MM?$/, numberStep("month")],
  [/^MMMM?$/, (cursor) => (cursor.month = cursor.word(MONTHS) ?? 0) > 0],
  [/^(dd?|DD?)$/, numberStep("day")],
  [/^(HH?|hh?)$/, numberStep("hour")],
  [/^mm?$/, numberStep("minute")],
  [/^ss?$/, numberStep("second")],
  [/^S+$/, (cursor) => cursor.fraction()],
  [/^[aA]$/, (cursor) => cursor.halfOfDay()],
  [/^(Z+|X+|x+|z+)$/, (cursor) => cursor.zone()],
  [/^E+$/, (cursor) => cursor.word(WEEKDAYS) !== undefined],
  [/^ +$/, (cursor) => cursor.take(SPACE) && (cursor.spaces(), true)],
];

function badFormat(format: string, en: string, zh: string): MillraceError {
  return new MillraceError("TIME_FORMAT_INVALID", {
    en: `The time format "${format}" ${en}. Write it like yyyy-MM-dd HH:mm:ss, with other letters in single quotes.`,
    zh: `时间格式“${format}”${zh}。请按 yyyy-MM-dd HH:mm:ss 的样式书写，其他字母用单引号括起。`,
  });
}

function stepFor(token: string, format: string): Step {
  const step = STEPS.find(([pattern]) => pattern.test(token))?.[1];
  if (step) return step;
  if (/^[a-z]/i.test(token) && token !== "T")
    throw badFormat(format, `has the unknown part "${token}"`, `含有无法识别的“${token}”`);
  const literal = Buffer.from(token.replace(/^'(.*)'$/, "$1"));
  return (cursor) => cursor.takeAll(literal);
}

export function timeScanner({ format, year, digits }: TimeSpelling): TimeScanner {
  if (format === undefined) return (cursor, bytes, start, end) => scanTime(cursor, bytes, start, end, digits);
  const tokens = format.match(/'[^']*'|([a-zA-Z ])\1*|[^]/gu) ?? [];
  const steps = tokens.map((token) => stepFor(token, format));
  const letters = tokens.map((token) => token[0]).join("");
  if (!/M/.test(letters)) throw badFormat(format, "has no month (MM)", "缺少月份（MM）");
  if (/M.*M/.test(letters))
    throw badFormat(format, "has the month twice; minutes are mm", "出现了两次月份，分钟应写作 mm");
  if (!/y/i.test(letters) && year === undefined)
    throw badFormat(format, "has no year, and none is set for the column", "没有年份，该列也未设置年份");
  const hasTime = /h/i.test(letters);
  // Date cells of a sheet arrive as ISO 8601, which only a format of year, day, month could mistake.
  const takesIso = !/^y.*d.*M/i.test(letters.replaceAll("m", ""));
  return (cursor, bytes, start, end) => {
    cursor.reset(bytes, start, end);
    cursor.year = year ?? 0;
    cursor.day = 1;
    cursor.hasTime = hasTime;
    let done = 0;
    while (done < steps.length && steps[done]!(cursor)) done++;
    if (done === steps.length && cursor.at === end) return true;
    return takesIso && bytes[start + 4] === MINUS && scanTime(cursor, bytes, start, end);
  };
}
