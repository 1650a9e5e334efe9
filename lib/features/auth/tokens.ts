import { z } from "zod";
import { idSchema } from "@/lib/core/fields";
import { type Caller, type Role, roles } from "@/lib/core/roles";
import { DAY_MS } from "@/lib/core/values/calendar";
import type { Services } from "@/lib/runtime/services";
import { defineUseCase } from "@/lib/runtime/use-case";
import type { Token } from "@/prisma/generated/sqlite/client";
import { reassign, tokenCallerId } from "./descendants";
import { tokenNotFound } from "./errors";
import { newTokenSchema } from "./inputs";
import { hashSecret, newSecret } from "./secret";

/** The time of last use is stored no more often than this, so that most requests write nothing. */
const USED_AT_INTERVAL_MS = 60_000;

const tokenSchema = z
  .object({
    id: z.int(),
    name: z.string(),
    role: z.enum(roles),
    creator: z.string(),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime().nullable(),
    expired: z.boolean(),
    usedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "Token" });
export type TokenView = z.output<typeof tokenSchema>;

function isExpired({ expiresAt }: Token): boolean {
  return expiresAt !== null && expiresAt <= new Date();
}

function toView(token: Token): TokenView {
  return {
    id: token.id,
    name: token.name,
    role: token.role as Role,
    creator: token.creator,
    createdAt: token.createdAt.toISOString(),
    expiresAt: token.expiresAt?.toISOString() ?? null,
    expired: isExpired(token),
    usedAt: token.usedAt?.toISOString() ?? null,
  };
}

/** Asks the catalog every time, so that revoking takes effect at once, in every process. */
export async function callerOfToken(
  { catalog, log }: Services<"catalog" | "log">,
  secret: string,
): Promise<Caller | undefined> {
  const token = await catalog.token.findUnique({ where: { hash: hashSecret(secret) } });
  if (!token || isExpired(token)) return undefined;
  if (Date.now() - (token.usedAt?.getTime() ?? 0) > USED_AT_INTERVAL_MS) {
    await catalog.token
      .updateMany({ where: { id: token.id }, data: { usedAt: new Date() } })
      .catch((err: unknown) => log.warn({ err }, "could not note a token's use"));
  }
  return { id: tokenCallerId(token), name: `${token.name} (token ${token.id})`, role: token.role as Role };
}

export const createToken = defineUseCase({
  summary: "Create a token; only this reply holds its secret",
  role: "admin",
  input: newTokenSchema,
  output: tokenSchema.extend({ token: z.string() }),
  audit: (_, { id, name, role, expiresAt }) => ({
    action: "token.create",
    subject: name,
    details: { id, role, expiresAt },
  }),
  async run({ role, name = role, days }, { services, caller }) {
    const token = `mr_${newSecret()}`;
    const expiresAt = days === "never" ? null : new Date(Date.now() + days * DAY_MS);
    const stored = await services.catalog.token.create({
      data: { hash: hashSecret(token), name, role, expiresAt, createdBy: caller.id, creator: caller.name },
    });
    return { ...toView(stored), token };
  },
});

export const listTokens = defineUseCase({
  summary: "List the tokens, without their secrets",
  role: "admin",
  input: z.object({}),
  output: z.object({ tokens: z.array(tokenSchema) }),
  async run(_, { services }) {
    return { tokens: (await services.catalog.token.findMany({ orderBy: { id: "desc" } })).map(toView) };
  },
});

export const revokeToken = defineUseCase({
  summary: "Revoke a token at once",
  role: "admin",
  input: z.object({ id: idSchema }),
  output: tokenSchema,
  audit: ({ id }, { name }) => ({ action: "token.revoke", subject: name, details: { id } }),
  async run({ id }, { services: { catalog } }) {
    return catalog.$transaction(async (tx) => {
      const token = await tx.token.findUnique({ where: { id } });
      if (!token) throw tokenNotFound(id);
      // Tokens made with this one stay valid, and must still be traceable to a person.
      await reassign(tx, [tokenCallerId(token)], token.createdBy);
      await tx.token.deleteMany({ where: { id } });
      return toView(token);
    });
  },
});
