import { prismaAdapter } from "better-auth/adapters/prisma";
import { isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { LRUCache } from "lru-cache";
import { catalogProvider } from "@/lib/runtime/catalog/catalog";
import type { Services } from "@/lib/runtime/services";
import { wrongCredentials, wrongPassword } from "./errors";
import { passwordLength } from "./inputs";
import { callerOfUser, type SignedIn } from "./people";

const SESSION_SECONDS = 14 * 86_400;

/** Methods that change the browser's session give the `Set-Cookie` lines for it. */
export interface Sessions {
  identify(headers: Headers): Promise<SignedIn | undefined>;
  signIn(email: string, password: string): Promise<string[]>;
  signOut(headers: Headers): Promise<string[]>;
  changePassword(headers: Headers, currentPassword: string, newPassword: string): Promise<string[]>;
  hashPassword(password: string): Promise<string>;
}

function refusedAs(refusal: () => Error): (error: unknown) => never {
  return (error) => {
    throw isAPIError(error) && error.statusCode < 500 ? refusal() : error;
  };
}

/** better-auth is only ever called from here. None of its own routes is mounted, so there is no way to sign up. */
export function createSessions({ catalog, secrets, settings }: Services<"catalog" | "secrets" | "settings">): Sessions {
  const auth = betterAuth({
    database: prismaAdapter(catalog, { provider: catalogProvider(settings) }),
    secret: secrets.derive("sessions"),
    // Required, but used only for redirects and mail, and there are none.
    baseURL: "http://localhost",
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: passwordLength.min,
      maxPasswordLength: passwordLength.max,
    },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    advanced: {
      // Browsers share cookies between ports, so two installations on one host need different names.
      cookiePrefix: `millrace-${secrets.derive("cookie name").slice(0, 8)}`,
      database: { validateSchema: false },
    },
    logger: { disabled: true },
    telemetry: { enabled: false },
  });
  const sessionIds = new LRUCache<string, string>({ max: 2000 });

  return {
    // Only the check of the cookie's signature is remembered. The session and the role are read every time.
    async identify(headers) {
      const cookie = headers.get("cookie") ?? "";
      const id = sessionIds.get(cookie) ?? (await auth.api.getSession({ headers }))?.session.id;
      if (!id) return undefined;
      sessionIds.set(cookie, id);
      const user = await catalog.user.findFirst({
        where: { disabled: false, sessions: { some: { id, expiresAt: { gt: new Date() } } } },
        select: { id: true, name: true, email: true, role: true },
      });
      return user ? callerOfUser(user) : undefined;
    },
    async signIn(email, password) {
      const reply = await auth.api
        .signInEmail({ body: { email, password }, returnHeaders: true })
        .catch(refusedAs(wrongCredentials));
      await catalog.session.deleteMany({ where: { expiresAt: { lt: new Date() } } });
      return reply.headers.getSetCookie();
    },
    async signOut(headers) {
      return (await auth.api.signOut({ headers, returnHeaders: true })).headers.getSetCookie();
    },
    async changePassword(headers, currentPassword, newPassword) {
      const body = { currentPassword, newPassword, revokeOtherSessions: true };
      const reply = await auth.api
        .changePassword({ headers, body, returnHeaders: true })
        .catch(refusedAs(wrongPassword));
      return reply.headers.getSetCookie();
    },
    hashPassword: async (password) => (await auth.$context).password.hash(password),
  };
}
