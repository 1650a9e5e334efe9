import type { ReadSettings } from "@/lib/core/dataset/read-settings";
import { COLON, QUOTE } from "@/lib/core/values/ascii";
import { NEED_MORE } from "../boundaries";
import { noSuchRecords, notJson, notRecords, whichRecords } from "../errors";
import type { FileHead, Known, TextInspection } from "../handler";
import type { InputFile } from "../types";
import { recordsTakenFrom } from "../warnings";
import type { JsonFormat } from "./schema";
import { OPEN_ARRAY, OPEN_OBJECT, skipGap, skipSpace, valueEnd } from "./tokens";

const WRAPPER_DEPTH = 6;
const USUAL_KEYS = /(^|\.)(data|records|items|rows|results?|list|features|value|hits|content|entries|events|logs)$/i;
const JSON_NAME = /\.(json|jsonl|ndjson)(\.gz)?$/i;
const LINES_NAME = /\.(jsonl|ndjson|ldjson|jsonlines)(\.gz)?$/i;

interface List {
  key: string;
  depth: number;
  offset: number;
  holds: "objects" | "arrays" | "nothing" | "other";
  /** The array does not end within the bytes read so far. */
  open: boolean;
}

/** A CSV header such as `[id],[name]` starts with a bracket too. */
export function looksLikeJson(fileName: string, opening: string): boolean {
  return JSON_NAME.test(fileName) || /^\s*(\{\s*("|\}|$)|\[\s*([{[\]]|$))/.test(opening);
}

/** The arrays among the members of the object at `start`, and of the objects inside it. */
function findLists(bytes: Buffer, start: number, prefix: string, depth: number): List[] {
  const lists: List[] = [];
  for (let at = skipSpace(bytes, start + 1); bytes[at] === QUOTE;) {
    const keyEnd = valueEnd(bytes, at);
    if (keyEnd === NEED_MORE || bytes[skipSpace(bytes, keyEnd)] !== COLON) break;
    const key =
      prefix +
      bytes
        .toString("utf8", at + 1, keyEnd - 1)
        .replace(/\\u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
    const value = skipSpace(bytes, skipSpace(bytes, keyEnd) + 1);
    const end = valueEnd(bytes, value);
    if (bytes[value] === OPEN_OBJECT && depth < WRAPPER_DEPTH)
      for (const list of findLists(bytes, value, `${key}.`, depth + 1)) lists.push(list);
    if (bytes[value] === OPEN_ARRAY) {
      const first = skipSpace(bytes, value + 1);
      const holds =
        bytes[first] === OPEN_OBJECT
          ? "objects"
          : bytes[first] === OPEN_ARRAY
            ? "arrays"
            : first + 1 === end
              ? "nothing"
              : "other";
      lists.push({ key, depth, offset: value + 1, holds, open: end === NEED_MORE });
    }
    if (end === NEED_MORE) break;
    at = skipGap(bytes, end);
  }
  return lists;
}

function chooseList(file: InputFile, lists: List[], asked: string | undefined): List | undefined {
  if (asked !== undefined) {
    const list = lists.find(({ key }) => key === asked);
    if (list === undefined) throw noSuchRecords(file.name, asked);
    return list;
  }
  if (lists.some(({ key, holds }) => holds === "arrays" && USUAL_KEYS.test(key))) throw notRecords(file.name);
  const usual = lists.filter(({ key, holds }) => USUAL_KEYS.test(key) && holds !== "other");
  const filled = lists.filter(({ holds }) => holds === "objects");
  const likely = [
    filled.filter(({ open }) => open),
    filled.filter((list) => usual.includes(list)),
    [...new Set([...filled, ...usual])],
  ].find((some) => some.length > 0);
  if (likely && likely.length > 1)
    throw whichRecords(
      file.name,
      likely.map(({ key }) => key),
    );
  return likely?.[0];
}

/** An object of only arrays or objects is usually a table stored by column, or records keyed by id, and not one record. */
function holdsOnlyCollections(object: string): boolean {
  try {
    const values = Object.values(JSON.parse(object));
    return values.length > 1 && values.every((value) => typeof value === "object" && value !== null);
  } catch {
    return false;
  }
}

export function inspectJson({ file, bytes, offset }: FileHead, settings: ReadSettings, known: Known): TextInspection {
  const reading = (kind: JsonFormat["kind"], at: number, wrapper?: JsonFormat["wrapper"]): TextInspection => ({
    format: { kind, fields: [], unsplit: known.unsplit ?? [], wrapper },
    start: { offset: at, row: 1 },
    skippedLines: 0,
    title: [],
    topRow: 1,
    warnings: wrapper && !wrapper.chosen ? [recordsTakenFrom(wrapper.key)] : [],
  });
  const start = skipSpace(bytes, offset);
  if (settings.format === "jsonl") return reading("jsonl", offset);
  if (bytes[start] === OPEN_ARRAY) {
    if (bytes[skipSpace(bytes, start + 1)] === OPEN_ARRAY) throw notRecords(file.name);
    return reading("json", start + 1);
  }

  const lines = bytes
    .toString("latin1", start, start + 2 ** 20)
    .split(/[\r\n]+/, 20)
    .map((line) => line.trim())
    .filter(Boolean);
  if (bytes[start] !== OPEN_OBJECT) {
    if (lines.some((line) => /^\{.*\}$/.test(line)) && !lines.some((line) => line.startsWith("[")))
      return reading("jsonl", offset);
    throw notJson(file.name, bytes.toString("utf8", start, start + 200).split(/[\r\n]/)[0]!);
  }
  const end = valueEnd(bytes, start);
  const alone = end === NEED_MORE || skipSpace(bytes, end) === bytes.length;
  const firstIsLine = end !== NEED_MORE && !/[\r\n]/.test(bytes.toString("latin1", start, end));
  const named = LINES_NAME.test(file.name);
  if (firstIsLine && (alone ? named : /^[ \t,]*[\r\n]/.test(bytes.toString("latin1", end, end + 256))))
    return reading("jsonl", offset);
  // A broken first line must not hide the lines after it.
  const restAreLines = lines.length > 1 && /^\{.*\}$/.test(lines[1]!) && !lines[0]!.endsWith("[");
  if (end === NEED_MORE && restAreLines && (named || !lines[0]!.includes("["))) return reading("jsonl", offset);
  if (!alone || settings.records === ".") return reading("json-sequence", start);

  const list = chooseList(file, findLists(bytes, start, "", 1), settings.records);
  if (list === undefined) {
    if (end !== NEED_MORE && holdsOnlyCollections(bytes.toString("utf8", start, end))) throw notRecords(file.name);
    return reading("json-sequence", start);
  }
  return reading("json", list.offset, { key: list.key, depth: list.depth, chosen: settings.records !== undefined });
}
