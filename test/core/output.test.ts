import fc from "fast-check";
import { expect, it } from "vitest";
import { Output } from "@/lib/core/values/output";

it("encloses any text as it is, wherever it lies in the source", () => {
  const text = fc.string({ unit: "binary", maxLength: 30 }).map((any) => any.replaceAll('"', "\u{10ffff}\x7f"));
  fc.assert(
    fc.property(text, text, text, (before, cell, after) => {
      const source = Buffer.from(before + cell + after);
      const [start, length] = [Buffer.byteLength(before), Buffer.byteLength(cell)];
      const out = new Output(0, source);
      out.text("1,");
      out.reserve(length + 10);
      out.enclosed(source, start, start + length);
      expect(out.written().toString()).toBe(`1,"${cell}"`);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
