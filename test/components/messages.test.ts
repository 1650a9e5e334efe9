import { createTranslator } from "next-intl";
import { describe, expect, it } from "vitest";
import { chooseLocale } from "@/components/i18n/locales";
import { messagesOf } from "./messages";

describe("messages", () => {
  it("has the same keys in both languages", () => {
    const keysOf = (locale: string) => messagesOf(locale).map(([key]) => key);
    expect(keysOf("zh-CN").sort()).toEqual(keysOf("en").sort());
  });

  it.each(["en", "zh-CN"])("has only well-formed messages in %s", (locale) => {
    const malformed: string[] = [];
    for (const [key, message] of messagesOf(locale)) {
      const onError = (error: { code: string }) => error.code === "INVALID_MESSAGE" && malformed.push(key);
      createTranslator({ locale, messages: { message }, onError })("message", {});
    }
    expect(malformed).toEqual([]);
  });

  it.each([
    ["zh-CN", "en-GB,en", "zh-CN"],
    [undefined, "zh-TW,zh;q=0.9,en;q=0.8", "zh-CN"],
    [undefined, "de, en;q=0.8, zh;q=0.5", "en"],
    ["constructor", "de", "en"],
    [undefined, null, "en"],
  ])("takes the cookie %s and the header %s as %s", (cookie, header, locale) => {
    expect(chooseLocale(cookie, header)).toBe(locale);
  });
});
