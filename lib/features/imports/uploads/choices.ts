import { z } from "zod";
import type { ColumnDefinition, Definition } from "@/lib/core/dataset/definition";
import type { Layout } from "@/lib/core/dataset/layout";
import { type Caller, hasRole } from "@/lib/core/roles";
import { ColumnNamer, sameName } from "@/lib/core/values/names";
import { importOptionsSchema } from "../schemas";
import { type ColumnChoice, columnChoiceSchema } from "./column-choice";
import { columnIsDefined, nameTwice } from "./errors";

export const choicesSchema = z.object({
  options: importOptionsSchema.strict().default({}),
  columns: z.array(columnChoiceSchema).max(2000).default([]),
});

export type Choices = z.infer<typeof choicesSchema>;

function includes(declared: ColumnDefinition | undefined, choice: ColumnChoice): boolean {
  const parts = ["from", "type", "format", "year", "ignore"] as const;
  return parts.every((part) => choice[part] === undefined || String(choice[part]) === String(declared?.[part]));
}

/**
 * The definition's columns with the choices worked in. Whoever may import may shape new columns and map known ones.
 * Making the same choices again changes nothing, so several files can share them.
 */
export function withChoices(
  definition: Definition,
  layout: Layout | null,
  choices: ColumnChoice[],
  caller: Caller,
): ColumnDefinition[] {
  const columns = [...definition.columns];
  const stored = layout?.columns ?? [];
  const namer = new ColumnNamer(
    [...stored, ...columns].map(({ name }) => name).concat(choices.flatMap(({ name }) => name ?? [])),
  );
  const chosen: string[] = [];
  for (const choice of choices) {
    const sameSource = columns.find(({ name, from = name }) => String(from) === String(choice.from));
    const name = choice.name ?? sameSource?.name ?? namer.name([choice.from].flat().join(" "));
    if (chosen.some((other) => sameName(other, name))) throw nameTwice(name);
    chosen.push(name);

    const declared = columns.find((column) => sameName(column.name, name));
    // A table keeps a column that is left out, and giving that column a header takes it in again.
    const revives = definition.table !== undefined && declared?.ignore === true && !choice.ignore;
    if (includes(declared, choice) && !revives) continue;
    const isStored = stored.some((column) => sameName(column.name, name));
    const isMapping = !revives && includes({ name, from: choice.from }, choice);
    if (!isMapping && (isStored || (declared && !hasRole(caller, "admin")))) throw columnIsDefined(name, isStored);
    const label = choice.name !== undefined && !isStored && !declared && !definition.table ? name : declared?.label;
    const next = {
      ...declared,
      ...(revives && { ignore: undefined }),
      ...choice,
      name: declared?.name ?? name,
      label,
      guessed: choice.type ? undefined : declared?.guessed,
    };
    if (declared) columns[columns.indexOf(declared)] = next;
    else columns.push(next);
  }
  return columns;
}
