import { MillraceError } from "@/lib/core/errors";

export const wrongCredentials = (): MillraceError =>
  new MillraceError("SIGN_IN_FAILED", {
    en: "The email address or the password is wrong. If you have forgotten yours, ask an admin for a reset link.",
    zh: "邮箱或密码不正确。如果忘记了密码，请向管理员索取重置链接。",
    kind: "unauthenticated",
  });

export const wrongPassword = (): MillraceError =>
  new MillraceError("PASSWORD_WRONG", {
    en: "The current password is wrong. Type it again.",
    zh: "当前密码不正确，请重新输入。",
  });

export const accountDisabled = (): MillraceError =>
  new MillraceError("ACCOUNT_DISABLED", {
    en: "This account is disabled. Ask an admin to enable it.",
    zh: "该账号已停用，请联系管理员启用。",
    kind: "forbidden",
  });

export const tooManyAttempts = (minutes: number): MillraceError =>
  new MillraceError("TOO_MANY_ATTEMPTS", {
    en: `There have been too many wrong passwords. Try again in ${minutes} min, or ask an admin for a reset link.`,
    zh: `密码错误次数过多。请 ${minutes} 分钟后再试，或向管理员索取重置链接。`,
    kind: "rateLimited",
  });

export const linkSpent = (): MillraceError =>
  new MillraceError("LINK_NOT_VALID", {
    en: "This link has been used, has expired or was copied only in part. Ask an admin for a new one.",
    zh: "该链接已被使用、已过期或复制不完整。请向管理员索取新链接。",
    kind: "notFound",
  });

export const emailTaken = (email: string): MillraceError =>
  new MillraceError("EMAIL_TAKEN", {
    en: `${email} already has an account. To let that person in again, make a reset link.`,
    zh: `${email} 已有账号。如需让对方重新登录，请生成重置链接。`,
    kind: "conflict",
  });

export const personNotFound = (email: string): MillraceError =>
  new MillraceError("PERSON_NOT_FOUND", {
    en: `Nobody has the address ${email}.`,
    zh: `没有邮箱为 ${email} 的账号。`,
    remedies: [{ name: "listPeople" }],
    kind: "notFound",
  });

export const lastAdmin = (email: string): MillraceError =>
  new MillraceError("LAST_ADMIN", {
    en: `${email} is the only admin who can sign in. Make someone else an admin first.`,
    zh: `${email} 是唯一能登录的管理员。请先将其他人设为管理员。`,
    kind: "conflict",
  });

export const tokenNotFound = (id: number): MillraceError =>
  new MillraceError("TOKEN_NOT_FOUND", {
    en: `There is no token ${id}.`,
    zh: `不存在编号为 ${id} 的令牌。`,
    remedies: [{ name: "listTokens" }],
    kind: "notFound",
  });

export const foreignOrigin = (): MillraceError =>
  new MillraceError("FOREIGN_ORIGIN", {
    en: "The request came from another site's page, so it was refused. Behind a proxy, pass on the Host header.",
    zh: "请求来自其他网站的页面，已被拒绝。如使用反向代理，请转发 Host 请求头。",
    kind: "forbidden",
  });
