import { describe, expect, it } from "vitest";
import { planImport } from "@/lib/convert/plan/plan";
import { widenPlan } from "@/lib/convert/plan/widen";
import { definitionSchema } from "@/lib/core/dataset/definition";
import { fileOf, repeat } from "./load";

const MIB = 2 ** 20;
const at = (seconds: number) => new Date(Date.UTC(2026, 0, 1) + seconds * 1000).toISOString();
const requestFor = (text: string, more = {}) => ({
  file: fileOf(`at,text\n${text}`),
  definition: definitionSchema.parse({ name: "d" }),
  layout: null,
  maxColumns: 500,
  rowsPerLoad: 50_000,
  ...more,
});
const sizeFor = async (text: string, more = {}) => (await planImport(requestFor(text, more))).chunkSize;

describe("a chunk, for a store that takes so many rows best", () => {
  const scattered = repeat(100, (n) => `${at((n % 4) * 30 * 86_400)},x\n`);

  it("holds that many, or over three quarters as many long records, up to a bound in bytes", async () => {
    const ofLength = (length: number) => sizeFor(repeat(100, (n) => `${at(n)},${"x".repeat(length)}\n`));
    expect(await ofLength(10)).toEqual({ records: 50_000, bytes: 8 * MIB });
    const long = await ofLength(400);
    expect(long.records).toBe(40_625);
    expect(long.bytes).toBeGreaterThan(long.records * 426);
    expect((await ofLength(5000)).bytes).toBe(8 * MIB);
  });

  it("holds nearly that many for each month, if the times are scattered", async () => {
    expect((await sizeFor(scattered)).records).toBe(138_000);
    expect(await sizeFor(scattered, { rowsPerLoad: undefined })).toEqual({ records: 100_000, bytes: 8 * MIB });
    expect((await sizeFor(scattered, { chunkBytes: 999 })).bytes).toBe(999);
  });

  it("keeps its size when a survey sees all months of a sorted file", async () => {
    const request = requestFor(repeat(12_000, (n) => `${at(n < 10_000 ? n : n * 1000)},x\n`));
    expect((await widenPlan(request, await planImport(request))).chunkSize.records).toBe(50_000);
  });
});
