import { ownerName } from "@/lib/owner";
import type { Services } from "@/lib/services";
import { type Caller, localCaller } from "@/lib/api/use-case";

export async function identify(request: Request, services: Services): Promise<Caller | undefined> {
  const token = /^Bearer (\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  return token && ownerName(token) === ownerName(services.ownerToken) ? localCaller : undefined;
}
