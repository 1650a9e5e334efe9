import { BARE_TIME } from "./known-layouts";
import type { TemplateLayout } from "./schema";
import { TemplateParser } from "./template-parser";
import { EPOCH } from "./time-scanner";

const MOST_WORDS_BEFORE = 8;

/** Of those that start at the same place in as many lines, the first is taken. */
const TIME_FORMATS = [
  "yyyyMMdd-H:m:s:S",
  "yyyy-MM-dd HH:mm:ss",
  "yyyy-MM-dd'T'HH:mm:ss",
  "yyyy/MM/dd HH:mm:ss",
  "yyyy.MM.dd HH:mm:ss",
  "yyyy/MM/dd - HH:mm:ss",
  "yyyy-MM-dd-HH.mm.ss",
  "yyyy-MM-dd_HH:mm:ss",
  "yyyy年MM月dd日 HH:mm:ss",
  "yyyyMMdd HH:mm:ss",
  "yyyyMMdd-HH:mm:ss",
  "yyyyMMdd'T'HHmmss",
  "dd/MMM/yyyy:HH:mm:ss",
  "dd/MMM/yyyy HH:mm:ss",
  "dd-MMM-yyyy HH:mm:ss",
  "dd MMM yyyy HH:mm:ss",
  "EEE MMM dd HH:mm:ss yyyy",
  "EEE, dd MMM yyyy HH:mm:ss",
  "MMM dd, yyyy HH:mm:ss",
  "MMM dd yyyy HH:mm:ss",
  "d/M/yyyy HH:mm:ss",
  "d.M.yyyy HH:mm:ss",
  "d-M-yyyy HH:mm:ss",
  "d/M/yy HH:mm:ss",
  "d.M.yy HH:mm:ss",
  "d-M-yy HH:mm:ss",
  "yyMMdd HHmmss",
  "yyMMdd HH:mm:ss",
  "MMM d HH:mm:ss",
  "MM-dd HH:mm:ss",
  "MM.dd HH:mm:ss",
  "MM/dd HH:mm:ss",
  "yyyy-MM-dd HH:mm",
  EPOCH,
  "HH:mm:ss",
];

/** A line that has the time, and the text on both sides of it. */
export interface Hit {
  line: number;
  before: string;
  after: string;
}

export interface FoundTime {
  /** It gives `time`, `level` and `message`. */
  layout: TemplateLayout;
  hits: Hit[];
}

function tryFormat(lines: Buffer[], timeFormat: string, wordsBefore: [number, number]): FoundTime {
  const layout: TemplateLayout = { type: "template", head: BARE_TIME, tails: [], timeFormat, wordsBefore };
  const parser = new TemplateParser(layout);
  const hits = lines.flatMap((bytes, line) => {
    if (!parser.begins(bytes, 0, bytes.length) || !parser.time!.isPlausible()) return [];
    const [before, time, after] = [[0, parser.headStart], [parser.headStart, parser.headEnd], [parser.headEnd]].map(
      (range) => bytes.toString("utf8", ...range),
    );
    // Any two numbers would pass for a time whose parts have no separators.
    const isFull = !timeFormat.endsWith("HHmmss") || time!.length >= timeFormat.replaceAll("'", "").length;
    return isFull ? [{ line, before: before!, after: after! }] : [];
  });
  return { layout, hits };
}

/** Matches at least all that the format does, up to its minutes. One search of a sample with it rules out most formats. */
function outlineOf(format: string): RegExp {
  if (format === EPOCH) return /\d{10}/;
  const tokens = format.slice(0, format.indexOf("m") + 1).match(/([a-zA-Z])\1*|[^']/g)!;
  const parts = tokens.map((token, index) => {
    if (/^(MMM|E)/.test(token)) return index === 0 ? "" : "[^]{1,20}";
    return /^[yMdHm]/.test(token) ? "\\d{1,4}" : token === " " ? " +" : `[${token}]`;
  });
  return new RegExp(parts.join(""));
}

/** The time that most of the lines have near their start. */
export function findTime(lines: Buffer[]): FoundTime | undefined {
  const text = lines.join("\n");
  const found = TIME_FORMATS.filter((format) => outlineOf(format).test(text))
    .map((format) => tryFormat(lines, format, [0, MOST_WORDS_BEFORE]))
    .filter(({ hits }) => hits.length > 0);
  const most = Math.max(...found.map(({ hits }) => hits.length));
  const place = ({ hits }: FoundTime): number =>
    hits.map(({ before }) => before.length).sort((a, b) => a - b)[hits.length >> 1]!;
  // A time of day alone is found inside every fuller time, and within messages, so the earliest counts before the commonest.
  const [best] = found
    .filter(({ hits }) => hits.length * 2 >= most)
    .sort((a, b) => place(a) - place(b) || b.hits.length - a.hits.length);
  if (best === undefined) return undefined;
  const format = best.layout.timeFormat!;
  const atStart = tryFormat(lines, format, [0, 0]);
  if (atStart.hits.length * 2 >= best.hits.length) return atStart;
  // The narrower the range of places, the fewer times within a stack trace are taken for the start of a record.
  const usual = Array.from({ length: MOST_WORDS_BEFORE + 1 }, (_, words) => words).filter(
    (words) => tryFormat(lines, format, [words, words]).hits.length * 10 >= best.hits.length,
  );
  if (usual.length === 0) return best;
  return tryFormat(lines, format, [format === EPOCH ? usual[0]! : 0, Math.max(usual.at(-1)!, 1)]);
}
