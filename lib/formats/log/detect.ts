import { uncoloured } from "./colours";
import { findTime, type FoundTime } from "./find-time";
import { ACCESS_LAYOUTS, KNOWN_LAYOUTS } from "./known-layouts";
import { LOGFMT_FIELDS } from "./logfmt-parser";
import { hasHeader, isTable, LOG_NAME, TABLE_NAME } from "./not-logs";
import type { LogFormat, TemplateLayout } from "./schema";
import { templateFields, TemplateParser } from "./template-parser";

const SAMPLE_LINES = 200;
/** A line's beginning shows its layout, and a long line would slow every test of it. */
const SAMPLE_CHARACTERS = 4000;
const LOGFMT = /^[\w.@-]+=(?:"(?:[^"\\]|\\.)*"|[^\s"]*) +[\w.@-]+=/;
const LOGFMT_KEY = /(^| )(time|ts|t|timestamp|level|lvl|msg)=/;

export function sampleLines(text: string): string[] {
  const lines = uncoloured(Buffer.from(text))
    .toString()
    .split(/[\r\n]+/, SAMPLE_LINES)
    .filter((line) => line.trim() !== "");
  return lines.map((line) => line.slice(0, SAMPLE_CHARACTERS));
}

export function templateFormat(layout: TemplateLayout): LogFormat {
  return { kind: "log", fields: templateFields(layout), layout };
}

/** How many of the lines fit the layout in full, or none if too many begin like it and then do not. */
function countFits(layout: TemplateLayout, lines: Buffer[]): number {
  const parser = new TemplateParser(layout);
  const begun = lines.flatMap((line, index) => (parser.begins(line, 0, line.length) ? [index] : []));
  const fits = begun.filter((index) => {
    const record = Buffer.concat([lines[index]!, Buffer.from("\n"), lines[index + 1] ?? Buffer.alloc(0)]);
    return parser.ranges(record, 0, lines[index]!.length, record.length) !== undefined;
  });
  // Only syslog writes a month's name without a year, so less is asked of its lines.
  return fits.length >= (layout.timeFormat?.startsWith("MMM d ") ? 0.5 : 0.8) * begun.length ? fits.length : 0;
}

function findKnown(lines: Buffer[], time: FoundTime | undefined): TemplateLayout | undefined {
  let best: TemplateLayout | undefined;
  let most = Math.ceil((time?.hits.length ?? lines.length / 5) / 2) - 1;
  for (const { looseTail, ...known } of KNOWN_LAYOUTS) {
    const hasTime = known.head.some((part) => typeof part !== "string" && part.kind === "time");
    const layout = { ...known, timeFormat: hasTime ? (known.timeFormat ?? time?.layout.timeFormat) : undefined };
    const fits = hasTime && layout.timeFormat === undefined ? 0 : countFits(layout, lines);
    if (fits <= most) continue;
    best = { ...layout, tails: looseTail ? [...layout.tails, looseTail] : layout.tails };
    most = fits;
    if (fits === lines.length) break;
  }
  return best;
}

function findFormat(fileName: string, lines: string[], isLog: boolean): LogFormat | undefined {
  const directives = lines.slice(
    0,
    Math.max(
      lines.findIndex((line) => !line.startsWith("#")),
      0,
    ) || undefined,
  );
  if (lines[0]?.startsWith("#") && directives.some((line) => /^#Fields:\s*[^\s,]+\s[^,]*$/.test(line)))
    return { kind: "log", fields: [], layout: { type: "w3c", sections: [] } };
  if (lines.length === 0 || (!isLog && TABLE_NAME.test(fileName))) return undefined;

  const unindented = lines.filter((line) => !/^\s/.test(line)).length;
  const pairs = lines.filter((line) => LOGFMT.test(line) && LOGFMT_KEY.test(line));
  if (pairs.length * 2 > unindented || pairs[0] === lines[0])
    return { kind: "logfmt", fields: LOGFMT_FIELDS, layout: { type: "logfmt" } };

  const bytes = lines.map((line) => Buffer.from(line));
  // Access logs are the largest, and trying every spelling of a time on them would take a tenth of a second.
  const access = ACCESS_LAYOUTS.find((layout) => countFits(layout, bytes) === lines.length);
  if (access) return templateFormat(access);
  const time = findTime(bytes);
  if (time && !isLog && hasHeader(lines, time.hits)) return undefined;
  const known = findKnown(bytes, time);
  if (known) return templateFormat(known);
  if (time === undefined) return undefined;
  const { hits, layout } = time;
  const isUsual = hits.length * 2 >= unindented || (hits[0]!.line === 0 && hits[0]!.before.length < 2);
  const isLikely =
    (isUsual || (LOG_NAME.test(fileName) && hits.length * 10 >= unindented)) && !isTable(fileName, lines, hits);
  return isLog || isLikely ? templateFormat(layout) : undefined;
}

/** A file's lines are judged once to choose its handler, and again by that handler. */
let last: { question: string; format: LogFormat | undefined } | undefined;

/** The format of a log that starts with these lines. With `isLog`, somebody has said that it is no table. */
export function detectLog(fileName: string, lines: string[], isLog: boolean): LogFormat | undefined {
  const question = JSON.stringify([fileName, lines, isLog]);
  if (last?.question !== question) last = { question, format: findFormat(fileName, lines, isLog) };
  return structuredClone(last.format);
}
