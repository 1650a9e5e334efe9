import { type ErrorKind, type FieldProblem, MillraceError, type Wording } from "./errors";
import type { Role } from "./roles";
import { termInChinese } from "./terms";

export const httpStatus: Record<ErrorKind, number> = {
  usage: 400,
  unauthenticated: 401,
  forbidden: 403,
  notFound: 404,
  conflict: 409,
  tooLarge: 413,
  invalid: 422,
  rateLimited: 429,
  internal: 500,
  unavailable: 503,
};

export const unauthenticated = (): MillraceError =>
  new MillraceError("UNAUTHENTICATED", {
    en: "You are not signed in. Sign in, or send a valid bearer token.",
    zh: "尚未登录。请登录，或发送有效的令牌。",
    kind: "unauthenticated",
  });

export const forbidden = (role: Role): MillraceError =>
  new MillraceError("FORBIDDEN", {
    en: `This needs the ${role} role. Ask an admin for it.`,
    zh: `此操作需要${termInChinese(role)}角色，请联系管理员。`,
    kind: "forbidden",
  });

export const routeNotFound = (): MillraceError =>
  new MillraceError("ROUTE_NOT_FOUND", {
    en: "The API has no such method and path. /api/openapi.json lists them.",
    zh: "API 中没有此方法和路径，完整列表见 /api/openapi.json。",
    kind: "notFound",
  });

export const invalidInput = ({ en, zh }: Wording, fields?: FieldProblem[]): MillraceError =>
  new MillraceError("INPUT_INVALID", { en, zh: `输入有误：${zh}`, kind: "usage", fields });

/** For a mistake that only a command or a program can make, and that no page shows. */
export const wrongInput = (problem: string): MillraceError => invalidInput({ en: problem, zh: problem });

export const bodyTooLarge = (megabytes: number): MillraceError =>
  new MillraceError("BODY_TOO_LARGE", {
    en: `A JSON body may be at most ${megabytes} MB.`,
    zh: `JSON 请求体最大为 ${megabytes} MB。`,
    kind: "tooLarge",
  });
