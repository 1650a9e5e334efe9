import fc from "fast-check";
import { expect, it } from "vitest";
import { copyBare } from "@/lib/convert/table/short-cells";
import { Output, quoteCell } from "@/lib/core/values/output";

it("leaves out the quotes of just those texts that need none", () => {
  const text = fc.string({ unit: fc.constantFrom(...'aaaabbbb茶 -#]7NX\v,"\n\\'), maxLength: 14 });
  fc.assert(
    fc.property(text, text, (cell, next) => {
      const [source, out] = [new Output(200), new Output(200)];
      source.text(`1,${quoteCell(cell)}`);
      const end = source.length;
      source.text(`,${quoteCell(next)}`);
      out.text("x,");
      const isBare = /^(?![\dNX])[^,"\n\\]+$/.test(cell);
      expect([copyBare(source.view, 2, end, out), out.written().toString()]).toEqual([
        isBare,
        `x,${isBare ? cell : ""}`,
      ]);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
