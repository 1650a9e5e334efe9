import type { Caller } from "@/lib/api/use-case";
import type { Services } from "@/lib/services";

export async function recordAudit(
  services: Services,
  caller: Caller,
  entry: { action: string; subject: string; details?: unknown },
): Promise<void> {
  services.log.info({ caller: caller.name, ...entry }, "audit");
}
