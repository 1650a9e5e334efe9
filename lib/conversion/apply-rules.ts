import { isPlaceholder } from "@/lib/columns/words";
import { compileRule, type RuleTest } from "@/lib/lookups/rules";
import type { Batch } from "./batch";
import type { Plan, Refusal } from "./types";

function isNothing(written: string): boolean {
  const bytes = Buffer.from(written.trim());
  return bytes.length === 0 || isPlaceholder(bytes, 0, bytes.length);
}

/** The rules on the file's own columns or, with `after`, on those that one lookup fills. */
export class Rules {
  private readonly rules: Array<{ column: number; test: RuleTest; refusal: Refusal }>;

  constructor({ rules, layout, columns }: Plan, after?: number) {
    this.rules = rules
      .filter((planned) => planned.after === after)
      .map(({ rule, column }) => ({
        column,
        test: compileRule(rule, layout.columns[column]!, layout.clock, columns[column]!.spelling),
        refusal: { cause: "rule", reason: rule.reason, column: layout.columns[column]!.name },
      }));
  }

  get any(): boolean {
    return this.rules.length > 0;
  }

  /** The first rule that sets a row aside. `written` gives a cell as the file has it. */
  refusalOf(batch: Batch, row: number, written: (column: number) => string = () => ""): Refusal | null {
    for (const { column, test, refusal } of this.rules) {
      const value = batch.value(row, column);
      if (value !== null) {
        if (test.rejects(value)) return refusal;
        continue;
      }
      // A cell that could not be read is not an empty one, and stays unreadable unless a rule names it.
      const text = written(column);
      if (test.lists(text) || (isNothing(text) && test.rejects(null))) return refusal;
    }
    return null;
  }
}
