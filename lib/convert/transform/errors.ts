import { MillraceError } from "@/lib/core/errors";
import { termInChinese } from "@/lib/core/terms";

export const shown = (value: string): string => JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);

export const badBound = (column: string, bound: string, type: string): MillraceError =>
  new MillraceError("RULE_INVALID", {
    en: `A rule compares "${column}" with ${shown(bound)}, which is not a value of its type, ${type}. Correct the rule.`,
    zh: `规则将“${column}”与 ${shown(bound)} 比较，但它不是该列类型（${termInChinese(type)}）的值。请更正规则。`,
  });

/** It shares its code with a missing key column: further on in a JSON file, the key may still appear. */
export const unknownColumn = (column: string, known: readonly string[]): MillraceError =>
  new MillraceError("COLUMN_MISSING", {
    en: `A rule or lookup uses the column "${column}", which is missing or left out. Change it to one of: ${known.join(", ")}.`,
    zh: `规则或关联查找使用了列“${column}”，但该列不存在或已被排除。请改为以下之一：${known.join("、")}。`,
  });

export const answersTooLong = (bytesPerRow: number): MillraceError =>
  new MillraceError("LOOKUP_ANSWERS_TOO_LONG", {
    en: `A lookup adds about ${bytesPerRow} bytes to each row, too many during an import. Take fewer fields, or run it after the import.`,
    zh: `某个关联查找为每行增加约 ${bytesPerRow} 字节，超出了导入期间的上限。请减少字段，或改为导入之后再查找。`,
    remedies: [{ name: "dataset.lookups.when", value: "after" }],
  });
