import { z } from "zod";
import { inBothLanguages } from "./validation";

/** The name of a dataset, a source or a webhook. It is safe in a URL and in the name of a lock or a table. */
export const identifierSchema = z.string().regex(
  /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,47}$/u,
  inBothLanguages({
    en: "Use up to 48 letters, digits, _ or -, starting with a letter or digit.",
    zh: "最多 48 个字符，可用文字、数字、_ 或 -，并以文字或数字开头。",
  }),
);

/** The most items that one page of a list holds. */
export const MAX_LIST_SIZE = 1000;

export const pagingFields = {
  page: z.int().min(1).max(1_000_000).default(1),
  size: z.int().min(1).max(MAX_LIST_SIZE).default(50),
};

export const idSchema = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);
/** Answer when the job has ended, or after this many milliseconds. */
export const waitMsSchema = z.int().min(0).max(30_000).default(0);
