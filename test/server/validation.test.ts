import { expect, it } from "vitest";
import { definitionSchema } from "@/lib/core/dataset/definition";
import { parseInput } from "@/lib/core/validation";
import { webhookSchema } from "@/lib/features/alerts/definition";
import { sourceSchema } from "@/lib/features/sources/definition";

function refusal(schema, given) {
  try {
    parseInput(schema, given);
  } catch ({ code, message, messageZh }) {
    expect(code).toBe("INPUT_INVALID");
    return [message, messageZh];
  }
}

it("names each field's path in the message, and lists the fields with plain words that hold no path", () => {
  const given = { name: "d", zone: "Mars", columns: [{ name: "" }], retainMonths: 0, allowRepeats: "often" };
  expect(() => parseInput(definitionSchema, given)).toThrow(
    expect.objectContaining({
      message: expect.stringMatching(/^zone: This is not a time zone.* columns\.0\.name: This is required\./),
      fields: [
        {
          path: ["zone"],
          message: "This is not a time zone. Use a name such as Asia/Shanghai.",
          messageZh: "这不是有效的时区。请使用 Asia/Shanghai 这样的名称。",
        },
        { path: ["columns", 0, "name"], message: "This is required.", messageZh: "此项必填。" },
        { path: ["allowRepeats"], message: "Choose true or false.", messageZh: "请选择是或否。" },
        { path: ["retainMonths"], message: "Enter a number that is at least 1.", messageZh: "数值须不小于 1。" },
      ],
    }),
  );
});

const source = { name: "s", dataset: "d", url: "file:///srv/drop" };

it.each([
  ["a name", definitionSchema, { name: "a b" }],
  ["a name of ours", definitionSchema, { name: "logs_all" }],
  ["an unknown field", definitionSchema, { name: "d", colour: "red" }],
  ["an address", sourceSchema, { ...source, url: "sftp://127.0.0.1/drop" }],
  ["an address inside another", sourceSchema, { ...source, url: "ftp://wh@ftp://127.0.0.1:21" }],
  ["a schedule", sourceSchema, { ...source, schedule: "often" }],
  ["folders", sourceSchema, { ...source, folders: { done: "Unhandled" } }],
  ["a placeholder", webhookSchema, { name: "w", url: "http://127.0.0.1/", body: { text: "{{nope}}" } }],
])("keeps the languages apart for %s", (_, schema, given) => {
  const [en, zh] = refusal(schema, given);
  expect(en).toMatch(/^[ -~]+$/);
  expect(zh.replace("输入有误", "")).toMatch(/^\P{Cc}*\p{Script=Han}\P{Cc}*$/u);
});
