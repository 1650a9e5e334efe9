import type { Field } from "../columns";
import { parseFor } from "./bind";
import { parseFilter } from "./parse";
import type { Syntax, Word } from "./syntax";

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

function columnWords(node: Syntax): Word[] {
  if (node.kind === "search") return [];
  if (node.kind === "match") return [node.column];
  return node.kind === "not" ? columnWords(node.part) : node.parts.flatMap(columnWords);
}

/** Gives columns the names that `newName` has for them. All else stays as it was typed, a filter with a mistake too. */
export function renameInFilter(text: string, newName: (column: string) => string | undefined): string {
  let tree: Syntax | null;
  try {
    tree = parseFilter(text, (column) => newName(column) !== undefined);
  } catch {
    return text;
  }
  // The values of `status:(404 OR 500)` share one word. Going from the end keeps the earlier places right.
  return [...new Set(tree ? columnWords(tree) : [])].reduceRight((edited, { text: column, start, end }) => {
    const name = newName(column);
    return name === undefined ? edited : edited.slice(0, start) + spellColumn(name) + edited.slice(end);
  }, text);
}
