import type { z } from "zod";
import type { FieldProblem, Wording } from "./errors";
import { issueWording } from "./input-wording";
import { invalidInput } from "./request-errors";

const SEPARATOR = "\u001f";
const MAX_FIELDS_REPORTED = 100;
const FIELDS_IN_MESSAGE = 3;

/** A schema's own message. Zod keeps one string for an issue, so both languages travel in it as far as `splitLanguages`. */
export const inBothLanguages = ({ en, zh }: Wording): string => en + SEPARATOR + zh;

export function splitLanguages(text: string): Pick<FieldProblem, "message" | "messageZh"> {
  const [message = "", messageZh = message] = text.split(SEPARATOR);
  return { message, messageZh };
}

/** Zod's `error` option, which makes every issue's message one for `splitLanguages`. */
export const plainErrors: z.core.$ZodErrorMap = (issue) => inBothLanguages(issueWording(issue));

/** The failure lists its `fields` for a form, and its message names their paths for a program or a command. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const parsed = schema.safeParse(given, { error: plainErrors });
  if (parsed.success) return parsed.data;
  const fields = parsed.error.issues.slice(0, MAX_FIELDS_REPORTED).map(({ path, message }) => ({
    path: path.filter((step) => typeof step !== "symbol"),
    ...splitLanguages(message),
  }));
  const list = (language: "message" | "messageZh"): string =>
    fields
      .slice(0, FIELDS_IN_MESSAGE)
      .map((field) => (field.path.length ? `${field.path.join(".")}: ` : "") + field[language])
      .join(" ");
  throw invalidInput({ en: list("message"), zh: list("messageZh") }, fields);
}
