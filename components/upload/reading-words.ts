import { type ReadSettings, readSettingsSchema } from "@/lib/core/dataset/read-settings";

export type Setting = keyof ReadSettings;
export type Words = (key: string, values?: Record<string, string>) => string;

export const isSetting = (name: string): name is Setting => Object.hasOwn(readSettingsSchema.shape, name);

const ENCODINGS = [
  "utf-8",
  "gb18030",
  "utf-16le",
  "utf-16be",
  "windows-1252",
  "big5",
  "shift_jis",
  "euc-kr",
  "windows-1250",
  "windows-1251",
];

export const SUGGESTIONS: Partial<Record<Setting, string[]>> = {
  encoding: ENCODINGS,
  delimiter: [",", ";", "tab", "|"],
  maxRejects: ["0", "1%", "100%"],
};

const SIGNS: Record<string, string> = { ",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", ".": "point" };

export function valueText(t: Words, setting: Setting, value: unknown): string {
  const text = String(value);
  if (setting === "delimiter" || setting === "decimalMark")
    return SIGNS[text] ? t(`sign.${SIGNS[text]}`) : JSON.stringify(text);
  if (setting === "encoding") return text.toUpperCase();
  return ["format", "quote", "escape", "header", "dateOrder"].includes(setting) ? t(`value.${setting}.${text}`) : text;
}
