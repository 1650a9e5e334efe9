import { getOrCreate } from "@/lib/core/get-or-create";
import { type Caller, localCaller } from "@/lib/core/roles";
import { tokenDigest } from "@/lib/runtime/owner";
import type { Services } from "@/lib/runtime/services";
import type { Sessions } from "./sessions";
import { callerOfToken } from "./tokens";

export type AuthServices = Services<"catalog" | "log" | "ownerToken" | "secrets" | "settings">;

const loaded = new WeakMap<AuthServices, Promise<Sessions>>();

/** better-auth is slow to load, and commands and token holders never need it. */
export function sessionsOf(services: AuthServices): Promise<Sessions> {
  return getOrCreate(loaded, services, async () => (await import("./sessions")).createSessions(services));
}

/** A bearer token decides alone: a wrong one does not fall back on the cookie. */
export async function identify(
  { headers }: Pick<Request, "headers">,
  services: AuthServices,
): Promise<Caller | undefined> {
  const token = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
  if (token)
    return tokenDigest(token) === tokenDigest(services.ownerToken) ? localCaller : callerOfToken(services, token);
  return headers.has("cookie") ? (await sessionsOf(services)).identify(headers) : undefined;
}
