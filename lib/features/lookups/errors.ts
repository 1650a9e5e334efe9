import { shown } from "@/lib/convert/transform/errors";
import { MillraceError, type Wording } from "@/lib/core/errors";
import { termInChinese } from "@/lib/core/terms";

/** It is not marked transient, which would requeue the job: the retries are spent, and a person should see it. */
export const couldNotAsk = (place: string, reason: Wording): MillraceError =>
  new MillraceError("LOOKUP_UNAVAILABLE", {
    en: `The lookup could not query ${place}: ${reason.en}. Nothing was taken as "not found". Try again once it answers.`,
    zh: `关联查找无法访问 ${place}：${reason.zh}。没有任何值被当作“未找到”。请在其恢复后重试。`,
  });

export const refused = (place: string, status: number, value: string): MillraceError =>
  new MillraceError("LOOKUP_REFUSED", {
    en: `${place} answered HTTP ${status} for ${shown(value)}. Check the lookup's URL and headers or, if that status means an unknown value, add it to the statuses for "not found".`,
    zh: `${place} 对 ${shown(value)} 返回 HTTP ${status}。请检查查找的 URL 和请求头；若该状态码表示值不存在，请把它加入表示“未找到”的状态码。`,
    remedies: [{ name: "dataset.lookups.notFound" }],
  });

export const redirected = (place: string, status: number): MillraceError =>
  new MillraceError("LOOKUP_REDIRECTED", {
    en: `${place} answered with a redirect (HTTP ${status}), which is not followed. Give the lookup the final URL.`,
    zh: `${place} 返回了重定向（HTTP ${status}），查找不会跟随重定向。请填写最终的 URL。`,
  });

export const replyTooLarge = (place: string, maxBytes: number): MillraceError =>
  new MillraceError("LOOKUP_REPLY_TOO_LARGE", {
    en: `A reply from ${place} is longer than ${maxBytes} bytes. Ask for less, or raise the lookup's limit on the size of a reply.`,
    zh: `${place} 的响应超过 ${maxBytes} 字节。请减少请求的内容，或调高查找的响应大小上限。`,
    remedies: [{ name: "dataset.lookups.maxReplyBytes" }],
  });

export const notJson = (place: string, value: string): MillraceError =>
  new MillraceError("LOOKUP_NOT_JSON", {
    en: `What ${place} holds for ${shown(value)} is not JSON, so it has no fields. Check the address; for plain text in Redis, the field is "value".`,
    zh: `${place} 中 ${shown(value)} 对应的内容不是 JSON，无法取字段。请检查地址；Redis 中的纯文本请使用字段 "value"。`,
  });

export function entryLacksFields(
  place: string,
  value: string,
  fields: readonly string[],
  present: string[],
): MillraceError {
  return couldNotAsk(place, {
    en: `its entry for ${shown(value)} has no "${fields.join('" or "')}" (it has: ${present.join(", ") || "no fields"}). Check the field's path or, if the entry has no such value, give it the field as null`,
    zh: `${shown(value)} 对应的条目中没有“${fields.join("”或“")}”（现有字段：${present.join("、") || "无"}）。请检查字段路径；若该条目确实没有此值，请将该字段写为 null`,
  });
}

export const ambiguous = (place: string, key: string, value: string): MillraceError =>
  new MillraceError("LOOKUP_AMBIGUOUS", {
    en: `${place} has rows that differ for ${key} = ${shown(value)}. Remove one, or point the lookup at a view that picks one.`,
    zh: `${place} 中 ${key} = ${shown(value)} 有多行且内容不同。请删除多余的行，或让查找使用只保留一行的视图。`,
  });

export const answerUnfit = (column: string, type: string, field: string): MillraceError =>
  new MillraceError("LOOKUP_ANSWER_UNFIT", {
    en: `The lookup gave ${shown(field)} for "${column}", whose type is ${type}. Change the column's type, or fix the value where it comes from, and run it again.`,
    zh: `关联查找为“${column}”返回了 ${shown(field)}，而该列的类型是${termInChinese(type)}。请修改列类型或修正来源中的值，然后重新运行。`,
  });

export const noLookups = (dataset: string): MillraceError =>
  new MillraceError("NO_LOOKUPS", {
    en: `${dataset} has no lookups, so there is nothing to fill. Add one to its definition.`,
    zh: `${dataset} 没有关联查找，无需填充。请先在其定义中添加。`,
  });

export const nothingToTry = (dataset: string): MillraceError =>
  new MillraceError("NOTHING_TO_TRY", {
    en: `${dataset} has no rows yet. Paste the first lines of a file to try the rules and lookups on.`,
    zh: `${dataset} 还没有数据。请粘贴文件开头的几行用于试运行。`,
  });
