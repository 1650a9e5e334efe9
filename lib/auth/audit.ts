import { z } from "zod";
import { pagingFields } from "@/lib/api/fields";
import { type Caller, defineUseCase } from "@/lib/api/use-case";
import { DAY_MS } from "@/lib/columns/calendar";
import { parseJson } from "@/lib/jobs/job";
import type { Services } from "@/lib/services";

interface Deed {
  /** Such as `import.undo`. Its words for the screen are under `people.audit.actions` in the message files. */
  action: string;
  subject: string;
  details?: unknown;
}

export interface AuditView extends Deed {
  id: number;
  at: string;
  who: string;
}

/** The deed is done by now, so an entry that cannot be stored goes to the log rather than failing the call. */
export async function recordAudit(
  { catalog, log }: Services,
  caller: Caller & { email?: string },
  deed: Deed,
): Promise<void> {
  // People choose their own names, so a name alone does not say who it was.
  const who = caller.email ? `${caller.name} (${caller.email})`.slice(-255) : caller.name;
  const data = { ...deed, details: JSON.stringify(deed.details), callerId: caller.id, who };
  await catalog.auditEntry
    .create({ data, select: { id: true } })
    .catch((err: unknown) => log.error({ err, entry: data }, "could not store an audit entry"));
}

export const listAudit = defineUseCase({
  summary: "Read the audit log, newest first",
  role: "admin",
  input: z.object({
    /** Part of who did it, or of what it was done to. */
    search: z.string().trim().max(200).optional(),
    action: z.string().optional(),
    ...pagingFields,
  }),
  async run(
    { search, action, page, size },
    { services },
  ): Promise<{ total: number; actions: string[]; entries: AuditView[] }> {
    const { auditEntry } = services.catalog;
    const where = { action, ...(search && { OR: [{ who: { contains: search } }, { subject: { contains: search } }] }) };
    const [total, actions, rows] = await Promise.all([
      auditEntry.count({ where }),
      auditEntry.groupBy({ by: ["action"], orderBy: { action: "asc" } }),
      auditEntry.findMany({
        where,
        orderBy: { id: "desc" },
        skip: (page - 1) * size,
        take: size,
        omit: { callerId: true },
      }),
    ]);
    const entries = rows.map((row) => ({ ...row, at: row.at.toISOString(), details: parseJson(row.details) }));
    return { total, actions: actions.map((group) => group.action), entries };
  },
});

const FORGOTTEN_AT_ONCE = 10_000;

/** By age and never by count, so that nobody can push an entry out by causing others. */
export async function forgetOldAudit({ catalog, settings }: Services): Promise<void> {
  if (settings.auditDays === undefined) return;
  const oldest = await catalog.auditEntry.findFirst({ orderBy: { id: "asc" }, select: { id: true } });
  if (!oldest) return;
  const cutoff = new Date(Date.now() - settings.auditDays * DAY_MS);
  // The times have no index, but they rise with the ids.
  await catalog.auditEntry.deleteMany({ where: { id: { lt: oldest.id + FORGOTTEN_AT_ONCE }, at: { lt: cutoff } } });
}
