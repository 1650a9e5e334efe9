import { mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parse } from "csv-parse/sync";
import { inject } from "vitest";
import { readChunks } from "@/lib/convert/chunks";
import { parseExpressions } from "@/lib/convert/compute/expressions";
import { convertChunk } from "@/lib/convert/convert-chunk";
import { planImport } from "@/lib/convert/plan/plan";
import { widenPlan } from "@/lib/convert/plan/widen";
import type { ConvertedChunk, InputFile, LookupChannel, Plan, PlanRequest } from "@/lib/convert/types";
import { definitionSchema } from "@/lib/core/dataset/definition";
import type { Layout } from "@/lib/core/dataset/layout";
import { printValue, type Value } from "@/lib/core/values/print";
import { evaluator } from "@/lib/store";

export const folder = mkdtempSync(path.join(inject("folder"), "reading-"));

let files = 0;
export function fileOf(content: string | Buffer, name = "input.csv"): InputFile {
  const file = { path: path.join(folder, String(files++)), name };
  writeFileSync(file.path, content);
  return file;
}

export interface LoadOptions {
  name?: string;
  definition?: object;
  read?: object;
  layout?: Layout;
  chunkBytes?: number;
  ask?: LookupChannel["ask"];
}

async function convertAll(file: InputFile, plan: Plan, ask?: LookupChannel["ask"]) {
  const channel = ask && { id: crypto.randomUUID(), ask };
  const chunks: ConvertedChunk[] = [];
  for await (const chunk of readChunks(file, plan)) {
    const converted = await convertChunk(plan, chunk, 7, evaluator.evaluate, channel);
    if ("misfit" in converted) return null;
    chunks.push(converted);
  }
  return chunks;
}

function linesOf(bytes: Uint8Array): Array<Array<string | null>> {
  const cast = (cell: string, { quoting }: { quoting: boolean }) => (cell === "NULL" && !quoting ? null : cell);
  const text = Buffer.from(bytes);
  return parse(text, { record_delimiter: "\n", cast: text.includes("NULL") ? cast : false });
}

/** Takes a file the way of an import as far as the bulk load, and reads the result back as a page would show it. */
export async function load(content: string | Buffer, options: LoadOptions = {}) {
  const request: PlanRequest = {
    file: fileOf(content, options.name),
    definition: definitionSchema.parse({ name: "d", read: options.read, ...options.definition }),
    layout: options.layout ?? null,
    maxColumns: 500,
    chunkBytes: options.chunkBytes,
  };
  request.expressions = await parseExpressions(evaluator, request.definition);
  let plan = await planImport(request);
  let chunks = await convertAll(request.file, plan, options.ask);
  const restarted = chunks === null;
  chunks ??= await convertAll(request.file, (plan = await widenPlan(request, plan)), options.ask);
  if (chunks === null) throw new Error("a widened plan misfitted");

  const { layout } = plan;
  const lines = chunks.flatMap(({ shards }) => shards.flatMap(({ bytes }) => linesOf(bytes)));
  lines.sort((a, b) => Number(a[1]) - Number(b[1]));
  const print = (line: Array<string | null>): Value[] =>
    layout.columns.map((column, i) => printValue(column, layout.clock, line[i + 2] ?? null));
  return {
    plan,
    layout,
    chunks,
    restarted,
    names: layout.columns.map(({ name }) => name),
    types: layout.columns.map(({ type }) => type),
    time: layout.time,
    rows: lines.map(print),
    rowNumbers: lines.map((line) => Number(line[1])),
    keys: chunks
      .flatMap(({ keys }) => (keys ? linesOf(keys) : []))
      .sort((a, b) => Number(a[1]) - Number(b[1]))
      .map((line) => line[4]),
    rejects: chunks
      .flatMap(({ rejects }) => linesOf(rejects.bytes))
      .map(([, row, cause, reason, column, text]) => ({ row: Number(row), cause, reason, column, text })),
    read: chunks.reduce((sum, { read }) => sum + read, 0),
    skippedLines: chunks.reduce((sum, { skippedLines }) => sum + skippedLines, 0),
    warnings: plan.warnings.map(({ code }) => code),
  };
}

export function repeat(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("");
}
