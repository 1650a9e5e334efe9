export const localeNames = { en: "English", "zh-CN": "简体中文" } as const;
export type Locale = keyof typeof localeNames;

export const localeCookie = "millrace-locale";

/** The reader's own choice, else the first language of the browser's that Millrace speaks. */
export function chooseLocale(chosen: string | undefined, acceptLanguage: string | null): Locale {
  if (chosen && Object.hasOwn(localeNames, chosen)) return chosen as Locale;
  const preferred = acceptLanguage?.match(/(?:^|,)\s*(en|zh)\b/i)?.[1];
  return preferred?.toLowerCase() === "zh" ? "zh-CN" : "en";
}
