import { fork } from "node:child_process";
import { stat } from "node:fs/promises";
import path from "node:path";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { MAX_XLS_BYTES } from "@/lib/core/limits";
import { readHead } from "../bytes";
import { chooseSheet } from "../sheets";
import type { Block, InputFile, SheetPacking, TextPacking } from "../types";
import { oldWorkbookTooLarge, stillArriving, unreadableWorkbook } from "./errors";
import type { CsvSheet } from "./xls-worker";

/** This module runs from dist/ once bundled, and from its own folder in tests. */
const BUNDLES = path.resolve(
  import.meta.dirname,
  path.basename(import.meta.dirname) === "dist" ? "." : "../../../dist",
);
const CHILD_HEAP_MB = 1024;
const CHILD_TIMEOUT_MS = 120_000;
const LOG_CHARACTERS = 8192;
const BLOCK_BYTES = 2 ** 20;

/** The last workbook is cached, because one import opens it several times. */
const recent = new LRUCache<string, CsvSheet[]>({ max: 1, ttl: 60_000, ttlAutopurge: true });
const oneAtATime = pLimit(1);

/**
 * The library takes seconds and much memory for a large workbook, and a damaged one may never let it finish. A thread
 * would not do: one that runs out of memory can end the whole process.
 */
function readInChild(file: InputFile, source: Buffer | string): Promise<CsvSheet[]> {
  const child = fork(path.join(BUNDLES, "xls-worker.js"), {
    execArgv: [`--max-old-space-size=${CHILD_HEAP_MB}`],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    timeout: CHILD_TIMEOUT_MS,
  });
  let log = "";
  child.stderr!.on("data", (bytes) => (log = `${log}${bytes}`.slice(-LOG_CHARACTERS)));
  return new Promise<CsvSheet[]>((resolve, reject) => {
    child.once("message", resolve).on("error", (error) => reject(unreadableWorkbook(file.name, error)));
    child.once("close", () =>
      reject(log.includes("out of memory") ? oldWorkbookTooLarge(file.name) : unreadableWorkbook(file.name, log)),
    );
    child.send(source);
  }).finally(() => child.kill());
}

function readSheets(file: InputFile, blocks: AsyncIterable<Block>, isXml: boolean): Promise<CsvSheet[]> {
  return oneAtATime(async () => {
    if (file.partial) throw stillArriving(file.name);
    const { size, mtimeMs } = await stat(file.path);
    if (size > MAX_XLS_BYTES) throw oldWorkbookTooLarge(file.name);
    const { bytes, whole } = await readHead(blocks, MAX_XLS_BYTES);
    if (!whole) throw oldWorkbookTooLarge(file.name);
    const key = `${file.path}:${bytes.length}:${mtimeMs}`;
    const known = recent.get(key);
    if (known) return known;
    const xml = isXml ? bytes.toString().trim() : undefined;
    // The library would give the sheets that are whole, and say nothing of the rest.
    if (xml && !/<\/(\w+:)?Workbook>/.test(xml.slice(-1000))) throw unreadableWorkbook(file.name, "cut off");
    const sheets = await readInChild(file, xml ?? bytes);
    recent.set(key, sheets);
    return sheets;
  });
}

/** `blocks` are the file's bytes or, if `markup` says how to decode it, its text. */
export async function findSheet(
  file: InputFile,
  asked: string | undefined,
  blocks: AsyncIterable<Block>,
  markup?: TextPacking,
): Promise<SheetPacking> {
  const sheets = await readSheets(file, blocks, markup !== undefined);
  return { container: "xls", markup, ...(await chooseSheet(file, sheets, asked, ({ content }) => content)) };
}

export async function* sheetBlocks(
  file: InputFile,
  { sheet, markup }: SheetPacking,
  blocks: AsyncIterable<Block>,
): AsyncGenerator<Block> {
  const sheets = await readSheets(file, blocks, markup !== undefined);
  const csv = Buffer.from(sheets.find(({ name }) => name === sheet)!.csv);
  const { size } = await stat(file.path);
  for (let start = 0, end = 0; start < csv.length; start = end) {
    end = csv.indexOf("\n", start + BLOCK_BYTES) + 1 || csv.length;
    yield { bytes: csv.subarray(start, end), bytesRead: Math.floor((size * end) / csv.length) };
  }
}
