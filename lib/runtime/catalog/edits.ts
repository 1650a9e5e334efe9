import { hash } from "node:crypto";
import { z } from "zod";
import { MillraceError } from "@/lib/core/errors";
import { isUniqueViolation } from "./unique-violation";

/** The inputs with which a caller makes sure that it saves over nobody else's work. */
export const editSchema = z.object({
  version: z.string().optional().describe("Refuse unless this is still the stored definition's version"),
  onlyIfNew: z.boolean().default(false).describe("Refuse to change one that exists"),
});
export type Edit = z.output<typeof editSchema>;

/** A version that changes with any of `parts`. */
export const versionFrom = (...parts: unknown[]): string => hash("sha256", JSON.stringify(parts)).slice(0, 16);

const changedMeanwhile = (name: string): MillraceError =>
  new MillraceError("DEFINITION_CHANGED", {
    en: `${name} was changed or deleted after this edit began, so nothing was saved. Load it again, and repeat the edit.`,
    zh: `开始本次编辑后，${name} 已被修改或删除，因此本次未保存。请重新载入后再修改。`,
    kind: "conflict",
  });

const alreadyExists = (name: string): MillraceError =>
  new MillraceError("ALREADY_EXISTS", {
    en: `The name ${name} is taken. Choose another.`,
    zh: `名称 ${name} 已被使用，请换一个。`,
    kind: "conflict",
  });

/** `storedVersion` is absent if nothing of that name is stored. */
export function assertEditable(name: string, storedVersion: string | undefined, { version, onlyIfNew }: Edit): void {
  if (onlyIfNew && storedVersion !== undefined) throw alreadyExists(name);
  if (version !== undefined && version !== storedVersion) throw changedMeanwhile(name);
}

/** Creates or changes a named row. `update` must write only if the row is still as it was read, and give the count. */
export async function saveRow<Row>(
  name: string,
  edit: Edit,
  table: {
    find(): Promise<Row | null>;
    versionOf(row: Row): string;
    create(): Promise<unknown>;
    update(row: Row): Promise<{ count: number }>;
  },
): Promise<void> {
  // A write that loses a race looks again, and is then refused if the caller asked for that.
  for (;;) {
    const row = await table.find();
    assertEditable(name, row ? table.versionOf(row) : undefined, edit);
    try {
      if (row ? (await table.update(row)).count > 0 : await table.create()) return;
    } catch (error) {
      if (!isUniqueViolation(error)) throw error;
    }
  }
}
