import type { z } from "zod";
import type { failureSchema, fieldProblemSchema, noticeSchema, remedySchema, wordingSchema } from "./failure";

export type Wording = z.output<typeof wordingSchema>;
export type Remedy = z.output<typeof remedySchema>;
export type FieldProblem = z.output<typeof fieldProblemSchema>;
export type Notice = z.output<typeof noticeSchema>;
export type Failure = z.output<typeof failureSchema>;

/** `usage` is a wrong call; `unavailable` is a transient fault, after which a job retries by itself. */
export const errorKinds = [
  "usage",
  "invalid",
  "unauthenticated",
  "forbidden",
  "notFound",
  "conflict",
  "tooLarge",
  "rateLimited",
  "unavailable",
  "internal",
] as const;
export type ErrorKind = (typeof errorKinds)[number];

/** Screens show the words as they are, so flags, commands and the names of keys belong in `remedies` alone. */
export type NoticeDescription = Wording & Pick<Notice, "details" | "remedies">;
type ErrorDescription = NoticeDescription & ErrorOptions & Partial<Pick<Failure, "kind" | "fields">>;

/** An error whose message names the cause and the remedy, and is safe to show. */
export class MillraceError extends Error {
  override readonly name = "MillraceError";
  readonly messageZh: string;
  readonly kind: ErrorKind;
  readonly details?: Record<string, unknown>;
  readonly remedies?: Remedy[];
  readonly fields?: FieldProblem[];

  constructor(
    readonly code: string,
    description: ErrorDescription,
  ) {
    super(description.en, description);
    this.messageZh = description.zh;
    this.kind = description.kind ?? "invalid";
    this.details = description.details;
    this.remedies = description.remedies;
    this.fields = description.fields;
  }
}

/** Next bundles its own copy of this module, so `instanceof` cannot tell. */
export function isMillraceError(error: unknown): error is MillraceError {
  return error instanceof Error && error.name === "MillraceError";
}

export function notice(code: string, { en, zh, ...rest }: NoticeDescription): Notice {
  return { code, message: en, messageZh: zh, ...rest };
}

/** Plain data, for the wire, the catalog or another thread. An unexpected error's text is for the log alone. */
export function toFailure(error: unknown): Failure {
  if (isMillraceError(error)) {
    const { code, message, messageZh, kind, details, remedies, fields } = error;
    return { code, message, messageZh, kind, details, remedies, fields };
  }
  const wording = {
    en: "Millrace ran into an unexpected error. Try again, or ask an admin to check its log.",
    zh: "Millrace 遇到意外错误。请重试，或请管理员查看日志。",
  };
  return { ...notice("INTERNAL", wording), kind: "internal" };
}

export function fromFailure({ code, message, messageZh, ...rest }: Failure): MillraceError {
  return new MillraceError(code, { en: message, zh: messageZh, ...rest });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || String((error as NodeJS.ErrnoException).code) : String(error);
}
