import type { ReadSettings } from "@/lib/core/dataset/read-settings";
import { matchKey } from "@/lib/core/values/names";
import { afterLineEnd, lineEnd } from "../boundaries";
import { asBuffer } from "../bytes";
import type { FileHead, Known, SurveyedFile, TextInspection } from "../handler";
import type { Chunk } from "../types";
import { uncoloured } from "./colours";
import { detectLog, sampleLines, templateFormat } from "./detect";
import { patternUnmatched, unstructured } from "./errors";
import { PLAIN_LINES } from "./known-layouts";
import { isUnstructured } from "./not-logs";
import { patternFormat } from "./pattern";
import { LogRecords } from "./records";
import { RegexParser } from "./regex-parser";
import type { LogFormat } from "./schema";
import { Survey, withRowsShifted } from "./survey";

const OPENING_BYTES = 65_536;
const TABLE_SETTINGS = ["delimiter", "quote", "escape", "header", "columns", "table"] as const;

/** Text without any structure is taken too, so that `inspectLog` can ask how to read it. */
export function looksLikeLog(fileName: string, opening: string, settings: ReadSettings, known: Known): boolean {
  if (TABLE_SETTINGS.some((setting) => settings[setting] !== undefined)) return false;
  const lines = sampleLines(
    opening
      .split(/\r\n|\r|\n/)
      .slice(settings.skipLines)
      .join("\n"),
  );
  if (known.headers.some((header) => matchKey(header) === matchKey(lines[0] ?? ""))) return false;
  return detectLog(fileName, lines, false) !== undefined || isUnstructured(fileName, lines);
}

function matchesAny(format: LogFormat, bytes: Buffer): boolean {
  const records = new LogRecords(format, bytes, 1);
  while (records.next()) if (records.problem === null) return true;
  return false;
}

export function inspectLog({ file, bytes, ...head }: FileHead, settings: ReadSettings): TextInspection {
  const start = { offset: head.offset, row: 1 };
  const title: TextInspection["title"] = [];
  for (; start.row <= (settings.skipLines ?? 0) && start.offset < bytes.length; start.row++) {
    const end = lineEnd(bytes, start.offset);
    if (end > start.offset) title.push({ row: start.row, text: bytes.toString("utf8", start.offset, end) });
    start.offset = afterLineEnd(bytes, end, true);
  }
  const { pattern } = settings;
  const isLog = settings.format === "log";
  const opening = bytes.subarray(start.offset, start.offset + OPENING_BYTES);
  const lines = sampleLines(opening.toString());
  const found = pattern === undefined ? detectLog(file.name, lines, isLog) : patternFormat(pattern);
  if (found === undefined && !isLog) throw unstructured(file.name);
  const format = found ?? templateFormat(PLAIN_LINES);
  if (format.layout.type === "regex") new RegexParser(format.layout.source).checkEffort(lines);
  // An expression is matched against the lines as they are, since it may name the codes itself.
  else if (uncoloured(opening).length < opening.length) format.coloured = true;
  if (pattern !== undefined && lines.length > 0 && !matchesAny(format, bytes.subarray(start.offset)))
    throw patternUnmatched(file.name, lines[0]!);
  return {
    format,
    start,
    skippedLines: start.row - 1,
    title,
    topRow: start.row,
    warnings: [],
  };
}

/** The time of the first record after `oldLines` or, if none follows them, of the last one. */
function timeAfter(format: LogFormat, chunks: Chunk[], oldLines: number): string | undefined {
  const field = format.fields.indexOf("time");
  if (field < 0 || !format.fields.includes("message")) return undefined;
  let time: string | undefined;
  for (const { bytes, firstRow } of chunks) {
    for (const records = new LogRecords(format, asBuffer(bytes), firstRow); records.next();) {
      if (records.problem !== null) continue;
      time = records.cell(field);
      if (records.row > oldLines) return time;
    }
  }
  return time;
}

/** Adds what only the whole log shows, and a time for the lines that come before any record. */
export async function surveyLog(
  inspected: LogFormat,
  { chunks, tail }: SurveyedFile,
  { year }: ReadSettings,
): Promise<Pick<TextInspection, "format" | "warnings">> {
  const survey = new Survey(inspected);
  const oldLines = tail?.afterLines ?? 0;
  // The chunk in which the new lines start, and the one after it.
  let nearStart: Chunk[] = [];
  for await (const chunk of chunks) {
    if (chunk.firstRow <= oldLines && chunk.records > 0) nearStart = [chunk];
    else if (nearStart.length < 2) nearStart.push(chunk);
    else if (!survey.isNeeded) break;
    if (survey.isNeeded) survey.add(asBuffer(chunk.bytes), chunk.firstRow);
  }
  const { format, warnings } = survey.result(year);
  const fallbackTime = timeAfter(format, nearStart, oldLines);
  const shift = tail?.firstRow === undefined ? 0 : tail.firstRow - oldLines - 1;
  return { format: { ...withRowsShifted(format, shift), fallbackTime }, warnings };
}
