import { MAX_KEY_LENGTH, MAX_NESTING } from "@/lib/core/limits";

export const TOO_DEEP = `nested more than ${MAX_NESTING} deep` as const;
export const KEY_TOO_LONG = `a key is longer than ${MAX_KEY_LENGTH} characters` as const;
const ESCAPED = "a backslash stands before a tab or line end; set escape to backslash";

/** Rejects are stored and grouped by their English reason. */
const IN_CHINESE = {
  "too few cells": "单元格过少",
  [ESCAPED]: "制表符或换行前有反斜杠，请把转义方式设为反斜杠",
  "may be a sum of other rows": "可能是其他行的合计",
  "too many cells": "单元格过多",
  "a quote is not closed at the end of its cell": "引号未在单元格末尾闭合",
  "a column ends inside a character": "列的边界落在一个字符中间",
  "the line is shorter than the widths": "该行短于各列宽度之和",
  "the line is longer than the widths": "该行长于各列宽度之和",
  "the line does not match the log's layout": "该行与日志格式不匹配",
  "not valid JSON": "不是有效的 JSON",
  "not a JSON object": "不是 JSON 对象",
  "a key appears twice": "同一个键出现两次",
  [TOO_DEEP]: `嵌套超过 ${MAX_NESTING} 层`,
  [KEY_TOO_LONG]: `键名超过 ${MAX_KEY_LENGTH} 个字符`,
  "not an integer": "不是整数",
  "not a number": "不是数字",
  "not a number that the column can hold": "不是该列能容纳的数字",
  "not true or false": "不是布尔值",
  "not a date": "不是日期",
  "not a time": "不是有效的时间",
  "the time is empty": "时间为空",
  "the key is empty": "唯一键为空",
  "the expression failed": "表达式计算失败",
  "a rule's expression failed": "规则的表达式计算失败",
  "not found by the lookup": "关联查找未找到",
  "nothing to look up": "没有可查找的值",
  "the lookup's answer does not fit the column": "关联查找的结果不符合列类型",
};

/** These are followed by a colon and a detail, such as a column's type, which is the same in every language. */
const WITH_DETAIL_IN_CHINESE = {
  "too long for the column": "超出列的长度",
  "does not fit the column": "不符合列的类型或范围",
  "not in the column's character set": "含有该列字符集不支持的字符",
  "the column cannot be empty": "该列不能为空",
  "the table lacks the column": "表中没有该列",
  "no table for this time": "该时间没有对应的表",
  "duplicate of a unique key": "唯一键重复",
  "not found in the parent table": "在父表中不存在",
  "a new row needs a column that the file lacks": "新增行需要文件中没有的列",
  "refused by the table": "被表拒绝",
};
const MAX_DETAIL_LENGTH = 150;

export function withDetail(reason: keyof typeof WITH_DETAIL_IN_CHINESE, detail: string): string {
  return `${reason}: ${detail.length > MAX_DETAIL_LENGTH ? `${detail.slice(0, MAX_DETAIL_LENGTH)}…` : detail}`;
}

/** Why a record is rejected, other than by a rule. */
export type Reason = keyof typeof IN_CHINESE;

/** A reason that is not one of ours, such as a rule's, stays as its author wrote it. */
export function reasonText(reason: string, locale: string): string {
  // The stored words name the setting by its key, which a screen does not show.
  if (locale !== "zh-CN")
    return reason === ESCAPED ? "a backslash stands before a tab or line end; read backslashes as escapes" : reason;
  if (Object.hasOwn(IN_CHINESE, reason)) return IN_CHINESE[reason as Reason];
  const found = Object.entries(WITH_DETAIL_IN_CHINESE).find(([english]) => reason.startsWith(`${english}: `));
  return found ? `${found[1]}：${reason.slice(found[0].length + 2)}` : reason;
}
