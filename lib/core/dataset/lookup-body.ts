import { z } from "zod";
import { isJson } from "../json";
import { inBothLanguages } from "../validation";

const FORM = /^[^\s=&{["<]+=[^\s&]*(&[^\s=&]+=[^\s&]*)*$/;

/** In valid JSON a placeholder can stand only inside a string, so no value can add a field to the request. */
export const bodySchema = z.union([
  z
    .string()
    .max(100_000)
    .refine((text) => isJson(text) || FORM.test(text), {
      error: inBothLanguages({
        en: 'Write JSON with the placeholder in quotes, as in {"ip": "{value}"}, or a form, as in ip={value}&lang=en.',
        zh: '请写成 JSON 并给占位符加引号，如 {"ip": "{value}"}；或写成表单，如 ip={value}&lang=zh。',
      }),
    }),
  z.record(z.string(), z.unknown()),
  z.array(z.unknown()),
]);

/** What an HTTP lookup sends by POST: JSON, as it is or as text, or the text of a form. */
export type Body = z.infer<typeof bodySchema>;

export const bodyText = (body: Body = ""): string => (typeof body === "string" ? body : JSON.stringify(body));
