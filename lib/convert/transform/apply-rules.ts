import { getOrCreate } from "@/lib/core/get-or-create";
import { viewOf } from "@/lib/core/values/ascii";
import { textCell } from "@/lib/core/values/output";
import type { ValueType } from "@/lib/core/values/types";
import { isPlaceholder } from "@/lib/core/values/words";
import type { Batch } from "../encode/batch";
import { CellIndex } from "../encode/cell-index";
import type { Plan, Refusal } from "../types";
import { compileRule, type RuleTest } from "./rules";

type RulesPlan = Pick<Plan, "rules" | "layout" | "columns">;

function isNothing(written: string): boolean {
  const bytes = Buffer.from(written.trim());
  return bytes.length === 0 || isPlaceholder(bytes, 0, bytes.length);
}

/** Tests a row's cell that has a value. A list, the usual rule, needs no string made of it. */
function cellTest(
  { only, rejects }: RuleTest,
  { type }: ValueType,
  column: number,
): (batch: Batch, row: number) => boolean {
  if (!only) return (batch, row) => rejects(batch.value(row, column));
  const listed = new CellIndex();
  for (const value of only) {
    const cell = Buffer.from(type === "text" ? textCell(value) : value);
    listed.add(viewOf(cell), 0, cell.length);
  }
  return (batch, row) => listed.has(batch.lines.view, batch.cellStart(row, column), batch.cellEnd(row, column));
}

/** The rules on the file's own columns or, with `after`, on those that one lookup fills. */
export class Rules {
  private readonly rules: Array<{
    column: number;
    test: RuleTest;
    meets: ReturnType<typeof cellTest>;
    refusal: Refusal;
  }>;

  constructor({ rules, layout, columns }: RulesPlan, after?: number) {
    this.rules = rules
      .filter((planned) => planned.after === after)
      .map(({ rule, column }) => {
        const type = layout.columns[column]!;
        const test = compileRule(rule, type, layout.clock, columns[column]!.spelling);
        return {
          column,
          test,
          meets: cellTest(test, type, column),
          refusal: { cause: "rule", reason: rule.reason, column: type.name, expected: rule.expected },
        };
      });
  }

  get any(): boolean {
    return this.rules.length > 0;
  }

  /** The first rule that sets a row aside. `written` gives a cell as the file has it. */
  refusalOf(batch: Batch, row: number, written: (column: number) => string = () => ""): Refusal | null {
    for (const { column, test, meets, refusal } of this.rules) {
      if (!batch.isNull(row, column)) {
        if (meets(batch, row)) return refusal;
        continue;
      }
      // A cell that could not be read is not an empty one, and stays unreadable unless a rule names it.
      const text = written(column);
      if (test.lists(text) || (isNothing(text) && test.rejects(null))) return refusal;
    }
    return null;
  }
}

const compiled = new WeakMap<RulesPlan, Map<number | undefined, Rules>>();

/** Compiled once for all of a plan's chunks, since a rule may list 100,000 values. */
export function rulesOf(plan: RulesPlan, after?: number): Rules {
  const ofPlan = getOrCreate(compiled, plan, () => new Map<number | undefined, Rules>());
  return getOrCreate(ofPlan, after, () => new Rules(plan, after));
}
