import { z } from "zod";
import { MillraceError } from "@/lib/core/errors";
import { type Caller, type Role, roles } from "@/lib/core/roles";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import { defineUseCase } from "@/lib/runtime/use-case";
import type { User } from "@/prisma/generated/sqlite/client";
import { takeOverDescendants } from "./descendants";
import { accountDisabled, emailTaken, lastAdmin, personNotFound } from "./errors";
import { emailSchema, invitationSchema } from "./inputs";
import { activeAdmins, issuedLinkSchema, issueLink, openLink, openLinkSchema } from "./links";

const personSchema = z
  .object({
    email: z.string(),
    name: z.string(),
    role: z.enum(roles),
    state: z.enum(["active", "invited", "disabled"]),
    signedInAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "Person" });
export type Person = z.output<typeof personSchema>;

export interface SignedIn extends Caller {
  email: string;
}

export function callerOfUser(user: { id: string; name: string; email: string; role: string }): SignedIn {
  return { id: `user:${user.id}`, name: user.name, email: user.email, role: user.role as Role };
}

const withAccounts = { accounts: { select: { id: true } } };

type UserRow = User & { accounts: unknown[] };

function toPerson({ email, name, role, disabled, signedInAt, accounts }: UserRow): Person {
  const state = disabled ? "disabled" : accounts.length > 0 ? "active" : "invited";
  return { email, name, role: role as Role, state, signedInAt: signedInAt?.toISOString() ?? null };
}

async function findUser(catalog: Catalog, email: string): Promise<UserRow> {
  const user = await catalog.user.findUnique({ where: { email }, include: withAccounts });
  if (!user) throw personNotFound(email);
  return user;
}

export const listPeople = defineUseCase({
  summary: "List the people who have an account",
  role: "admin",
  input: z.object({}),
  output: z.object({ people: z.array(personSchema) }),
  async run(_, { services }) {
    const users = await services.catalog.user.findMany({ include: withAccounts, orderBy: { email: "asc" } });
    return { people: users.map(toPerson) };
  },
});

export const invitePerson = defineUseCase({
  summary: "Create an account, and the link with which its owner chooses a password",
  role: "admin",
  input: invitationSchema,
  output: issuedLinkSchema,
  audit: ({ email, role }) => ({ action: "person.invite", subject: email, details: { role } }),
  async run({ email, role }, { services: { catalog }, caller }) {
    if (await catalog.user.findUnique({ where: { email } })) throw emailTaken(email);
    const name = email.slice(0, email.indexOf("@")).slice(0, 100);
    const user = await catalog.user.create({ data: { id: crypto.randomUUID(), email, name, role } });
    return issueLink(catalog, { kind: "invitation", userId: user.id, createdBy: caller.id });
  },
});

const alreadyJoined = (email: string): MillraceError =>
  new MillraceError("ALREADY_JOINED", {
    en: `${email} has already accepted the invitation. To keep them out, disable the account.`,
    zh: `${email} 已接受邀请。如需禁止其登录，请停用该账号。`,
    kind: "conflict",
  });

export const withdrawInvitation = defineUseCase({
  summary: "Withdraw an invitation that has not been accepted, and delete its account",
  role: "admin",
  input: z.object({ email: emailSchema }),
  output: z.object({ withdrawn: z.string() }),
  audit: ({ email }) => ({ action: "person.withdraw", subject: email }),
  async run({ email }, { services: { catalog } }) {
    const { id } = await findUser(catalog, email);
    await catalog.$transaction(async (tx) => {
      // Joining spends the link first too, so one of the two waits for the other.
      await tx.link.deleteMany({ where: { userId: id } });
      const { count } = await tx.user.deleteMany({ where: { id, accounts: { none: {} } } });
      if (count === 0) throw alreadyJoined(email);
    });
    return { withdrawn: email };
  },
});

export const resetPassword = defineUseCase({
  summary: "Make a link with which a person chooses a new password",
  role: "admin",
  input: z.object({ email: emailSchema }),
  output: issuedLinkSchema,
  audit: ({ email }) => ({ action: "person.resetLink", subject: email }),
  async run({ email }, { services, caller }) {
    const user = await findUser(services.catalog, email);
    if (user.disabled) throw accountDisabled();
    const kind = user.accounts.length > 0 ? "reset" : "invitation";
    return issueLink(services.catalog, { kind, userId: user.id, createdBy: caller.id });
  },
});

export const changePerson = defineUseCase({
  summary: "Change a person's role, or disable or enable their account",
  role: "admin",
  input: z.object({ email: emailSchema, role: z.enum(roles).optional(), disabled: z.boolean().optional() }),
  output: personSchema,
  audit: ({ email, ...details }) => ({ action: "person.change", subject: email, details }),
  async run({ email, role, disabled }, { services }) {
    const { id } = await findUser(services.catalog, email);
    const createdBy = `user:${id}`;
    return services.catalog.$transaction(async (tx) => {
      const hadAdmin = (await tx.user.count({ where: activeAdmins })) > 0;
      const user = await tx.user.update({ where: { id }, data: { role, disabled }, include: withAccounts });
      if (hadAdmin && (await tx.user.count({ where: activeAdmins })) === 0) throw lastAdmin(email);
      if (user.disabled) {
        await tx.session.deleteMany({ where: { userId: id } });
        await tx.link.deleteMany({ where: { userId: id } });
      }
      // A person who loses a role must not keep it through a token or link that they made.
      const lostRoles = user.disabled ? [...roles] : roles.slice(roles.indexOf(user.role as Role) + 1);
      if (lostRoles.length > 0) {
        await takeOverDescendants(tx, createdBy);
        await tx.token.deleteMany({ where: { createdBy, role: { in: lostRoles } } });
        await tx.link.deleteMany({ where: { createdBy } });
      }
      return toPerson(user);
    });
  },
});

export const showLink = defineUseCase({
  summary: "Say what a one-time link is for",
  role: "anyone",
  input: z.object({ secret: z.string() }),
  output: openLinkSchema,
  run: ({ secret }, { services }) => openLink(services.catalog, secret),
});
