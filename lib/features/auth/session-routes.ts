import { unauthenticated } from "@/lib/core/request-errors";
import { parseInput } from "@/lib/core/validation";
import { recordAudit } from "./audit";
import { accountDisabled } from "./errors";
import { type AuthServices, sessionsOf } from "./identify";
import { joinSchema, passwordChangeSchema, signInSchema } from "./inputs";
import { openLink, redeemLink } from "./links";
import { callerOfUser } from "./people";
import { SignInLimiter } from "./sign-in-limiter";

interface SessionRequest {
  body: unknown;
  headers: Headers;
  address: string;
}

/** Gives the `Set-Cookie` lines for the reply. */
type SessionRoute = (request: SessionRequest) => Promise<string[]>;

/** What a browser can do to its own session, by its path below /api/auth. The API's use cases see no cookies. */
export function createSessionRoutes(services: AuthServices): Record<string, SessionRoute> {
  const { catalog } = services;
  const attempts = new SignInLimiter();

  async function signIn(email: string, password: string, address: string): Promise<string[]> {
    const sessions = await sessionsOf(services);
    const user = await catalog.user.findUnique({ where: { email } });
    const audit = async (action: string): Promise<void> => {
      if (user) await recordAudit(services, callerOfUser(user), { action, subject: email, details: { address } });
    };
    const cookies = await attempts.limited(email, address, () =>
      sessions.signIn(email, password).catch((error: unknown) => {
        // Not awaited, or the time taken would tell which addresses have an account.
        void audit("person.signInFailed");
        throw error;
      }),
    );
    if (user?.disabled) {
      await catalog.session.deleteMany({ where: { userId: user.id } });
      throw accountDisabled();
    }
    await catalog.user.update({ where: { email }, data: { signedInAt: new Date() } });
    await audit("person.signIn");
    return cookies;
  }

  return {
    async "sign-in"({ body, address }) {
      const { email, password } = parseInput(signInSchema, body);
      return signIn(email, password, address);
    },
    "sign-out": async ({ headers }) => (await sessionsOf(services)).signOut(headers),
    async join({ body, address }) {
      const { password, ...given } = parseInput(joinSchema, body);
      // Hashing is slow on purpose, so only the holder of a real link gets that far.
      const { kind } = await openLink(catalog, given.secret);
      const passwordHash = await (await sessionsOf(services)).hashPassword(password);
      const user = await redeemLink(catalog, { ...given, passwordHash });
      const entry = { action: "person.password", subject: user.email, details: { link: kind } };
      await recordAudit(services, callerOfUser(user), entry);
      attempts.reset(user.email, address);
      return signIn(user.email, password, address);
    },
    async password({ body, headers, address }) {
      const sessions = await sessionsOf(services);
      const caller = await sessions.identify(headers);
      if (!caller) throw unauthenticated();
      const { currentPassword, password } = parseInput(passwordChangeSchema, body);
      const cookies = await attempts.limited(caller.email, address, () =>
        sessions.changePassword(headers, currentPassword, password),
      );
      await recordAudit(services, caller, { action: "person.password", subject: caller.email });
      return cookies;
    },
  };
}
