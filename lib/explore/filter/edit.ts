import type { Field } from "../columns";
import { parseFor } from "./bind";
import type { Syntax } from "./syntax";

const quote = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

export function spellColumn(name: string): string {
  return /^[^\s:：<>()"“-][^\s:：<>()"]*$/.test(name) ? name : quote(name);
}

export function spellValue(value: string): string {
  return /^[^\s*()"“<>][^\s*()"]*$/.test(value) ? value : quote(value);
}

/**
 * Narrows a filter to the rows that have a value, or to those that do not; null stands for an empty cell.
 * The opposite condition, if it is there, is taken out, and the rest stays as it was typed.
 */
export function narrowFilter(
  text: string,
  columns: readonly Field[],
  { column, value, include }: { column: string; value: string | null; include: boolean },
): string {
  const match = `${spellColumn(column)}:${value ? spellValue(value) : "*"}`;
  const [wanted, opposite] = include === Boolean(value) ? [match, `-${match}`] : [`-${match}`, match];
  const kept = conditionsOf(text, columns).filter((condition) => condition !== opposite);
  return (kept.includes(wanted) ? kept : [...kept, wanted]).join(" ");
}

/** The conditions that a row must all meet, each as text that can stand beside another. */
function conditionsOf(text: string, columns: readonly Field[]): string[] {
  let tree: Syntax | null;
  try {
    tree = parseFor(text, columns);
  } catch {
    // The query bar already points at the mistake.
    return [text];
  }
  if (!tree) return [];
  const whole = text.trim();
  if (tree.kind !== "and" && tree.kind !== "or") return [whole];
  const isEnclosed = tree.parts.at(-1)!.end < tree.end;
  if (isEnclosed) return [whole];
  return tree.kind === "or" ? [`(${whole})`] : tree.parts.map(({ start, end }) => text.slice(start, end));
}
