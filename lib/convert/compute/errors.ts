import { MillraceError, type Wording } from "@/lib/core/errors";
import { termInChinese } from "@/lib/core/terms";
import { shown } from "../transform/errors";

export const badExpression = (text: string, { en, zh }: Wording): MillraceError =>
  new MillraceError("EXPRESSION_INVALID", {
    en: `The expression ${shown(text)} cannot work. ${en}`,
    zh: `表达式 ${shown(text)} 无法使用。${zh}`,
  });

/** It shares its code with a missing key column: further on in a JSON file, the column may still appear. */
export const unknownInput = (text: string, name: string, known: readonly string[]): MillraceError =>
  new MillraceError("COLUMN_MISSING", {
    en: `The expression ${shown(text)} reads "${name}", which is not a column. Text goes in single quotes. The columns are: ${known.join(", ")}.`,
    zh: `表达式 ${shown(text)} 读取了“${name}”，但没有这一列。文本请用单引号括起。现有的列：${known.join("、")}。`,
  });

export const partOfInputs = (file: string, text: string, missing: readonly string[]): MillraceError =>
  new MillraceError("COLUMN_MISSING", {
    en: `${file} changes some of the columns that ${shown(text)} reads, but lacks ${missing.join(", ")}. Add them to the file.`,
    zh: `${file} 更改了 ${shown(text)} 读取的部分列，但缺少 ${missing.join("、")}。请在文件中补上这些列。`,
  });

export const circularColumns = (text: string, names: readonly string[]): MillraceError =>
  badExpression(text, {
    en: `These columns wait for each other's results: ${names.join(", ")}.`,
    zh: `这些列互相依赖对方的结果：${names.join("、")}。`,
  });

export const needsLookup = (text: string, name: string): MillraceError =>
  badExpression(text, {
    en: `It runs before the lookup that fills "${name}".`,
    zh: `它在填充“${name}”的关联查找之前运行。`,
  });

export const notACondition = (text: string): MillraceError =>
  badExpression(text, {
    en: "A rule must be true or false, as in amount < 0.",
    zh: "规则的结果必须为真或假，例如 amount < 0。",
  });

export const wrongResult = (text: string, name: string, result: string, type: string): MillraceError =>
  badExpression(text, {
    en: `Its result is of the type ${result}, which "${name}", of the type ${type}, cannot hold.`,
    zh: `其结果的类型为${termInChinese(result)}，而“${name}”的类型为${termInChinese(type)}，无法存入。`,
  });

export const tooCostly = (text: string): MillraceError =>
  new MillraceError("EXPRESSION_TOO_COSTLY", {
    en: `The expression ${shown(text)} takes too much time or memory on these records. Simplify it, or shorten its input with left().`,
    zh: `表达式 ${shown(text)} 处理这些记录所需的时间或内存过多。请简化表达式，或用 left() 缩短输入。`,
  });
