import { QUOTE } from "@/lib/core/values/ascii";
import { type Boundaries, NEED_MORE } from "../boundaries";
import { jsonContinues, jsonCutOff } from "../errors";
import type { InputFile } from "../types";
import type { JsonFormat } from "./schema";
import { CLOSE_ARRAY, CLOSE_OBJECT, OPEN_ARRAY, OPEN_OBJECT, skipGap, skipSpace, valueEnd } from "./tokens";

/** Finds the elements of an array, or the objects of a sequence. It stops before the array's closing bracket. */
export class JsonBoundaries implements Boundaries {
  rows = 1;

  next(bytes: Buffer, at: number): number {
    const start = skipGap(bytes, at);
    return start >= bytes.length || bytes[start] === CLOSE_ARRAY ? NEED_MORE : valueEnd(bytes, start);
  }
}

/** Anything may follow an array that a person chose by its key. After any other array, more text could be lost records. */
export function isPastRecords(format: JsonFormat, rest: Buffer, file: InputFile, records: number): boolean {
  if (format.kind !== "json" || rest[skipGap(rest, 0)] !== CLOSE_ARRAY) return false;
  if (format.wrapper?.chosen) return true;
  throw jsonContinues(file.name, records);
}

/** After the last record, only the ends of the array and of the objects around it may follow. */
export function checkEnd(format: JsonFormat, rest: Buffer, file: InputFile, records: number): void {
  if (format.kind === "jsonl") return;
  let at = skipGap(rest, 0);
  if (format.kind === "json-sequence" && at === rest.length) return;
  if (rest[at] !== CLOSE_ARRAY) throw jsonCutOff(file.name, records + 1);
  let depth = format.wrapper?.depth ?? 0;
  for (at = skipSpace(rest, at + 1); depth > 0; at = skipSpace(rest, at)) {
    const byte = rest[at];
    if (byte === CLOSE_OBJECT) depth--;
    at = byte === QUOTE || byte === OPEN_ARRAY || byte === OPEN_OBJECT ? valueEnd(rest, at) : at + 1;
    if (byte === undefined || at === NEED_MORE) throw jsonCutOff(file.name, records);
  }
  if (at < rest.length) throw jsonContinues(file.name, records);
}
