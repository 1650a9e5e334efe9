import type { z } from "zod";
import type { Wording } from "./errors";
import { formatCount } from "./format-count";

const required: Wording = { en: "This is required.", zh: "此项必填。" };
const invalid: Wording = { en: "This value is not valid.", zh: "此值无效。" };

const byType: Record<string, Wording> = {
  string: { en: "Enter text.", zh: "请填写文本。" },
  number: { en: "Enter a number.", zh: "请填写数字。" },
  int: { en: "Enter a whole number.", zh: "请填写整数。" },
  boolean: { en: "Choose true or false.", zh: "请选择是或否。" },
  array: { en: "Give a list.", zh: "请提供列表。" },
  object: { en: "Give an object with named values.", zh: "请提供键值对象。" },
};

const byFormat: Record<string, Wording> = {
  email: { en: "Enter an email address.", zh: "请填写有效的邮箱地址。" },
  url: { en: "Enter a full address, such as https://example.com.", zh: "请填写完整的网址，如 https://example.com。" },
};

function bound(origin: string, limit: number | bigint, side: Wording): Wording {
  const count = formatCount(Number(limit));
  if (origin === "string")
    return { en: `Use ${side.en} ${count} characters.`, zh: `长度须${side.zh} ${count} 个字符。` };
  if (origin === "array") return { en: `Give ${side.en} ${count}.`, zh: `数量须${side.zh} ${count} 项。` };
  return { en: `Enter a number that is ${side.en} ${limit}.`, zh: `数值须${side.zh} ${limit}。` };
}

/** Plain words for a mistake that its schema has no words for. They stand beside the field, so they do not name it. */
export function issueWording(issue: z.core.$ZodRawIssue): Wording {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined || issue.input === null ? required : (byType[issue.expected] ?? invalid);
    case "too_small":
      if (issue.input === "") return required;
      return bound(
        issue.origin,
        issue.minimum,
        issue.inclusive ? { en: "at least", zh: "不小于" } : { en: "above", zh: "大于" },
      );
    case "too_big":
      return bound(
        issue.origin,
        issue.maximum,
        issue.inclusive ? { en: "at most", zh: "不超过" } : { en: "below", zh: "小于" },
      );
    case "invalid_format":
      return issue.input === "" ? required : (byFormat[issue.format] ?? invalid);
    case "invalid_value":
      return { en: `Choose one of: ${issue.values.join(", ")}.`, zh: `请从以下值中选择：${issue.values.join("、")}。` };
    case "unrecognized_keys":
      return {
        en: `There is no setting named ${issue.keys.join(", ")}.`,
        zh: `没有名为 ${issue.keys.join("、")} 的设置。`,
      };
    default:
      return invalid;
  }
}
