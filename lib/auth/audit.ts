import { z } from "zod";
import { type Caller, defineUseCase } from "@/lib/api/use-case";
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
    page: z.int().min(1).max(1e6).default(1),
    size: z.int().min(1).max(1000).default(50),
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
