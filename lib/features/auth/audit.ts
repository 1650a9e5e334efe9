import { z } from "zod";
import { pagingFields } from "@/lib/core/fields";
import { fromJson } from "@/lib/core/json";
import type { Caller } from "@/lib/core/roles";
import { DAY_MS } from "@/lib/core/values/calendar";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import { type JobState, jobStates } from "@/lib/runtime/jobs/job";
import type { Services } from "@/lib/runtime/services";
import { defineUseCase } from "@/lib/runtime/use-case";

const auditEventSchema = z.object({
  /** Its words for the screen are under `people.audit.actions` in the message files. */
  action: z.string().describe("Such as `import.undo`"),
  subject: z.string(),
  details: z.unknown().optional().describe("`imports` and `job` in it name the jobs that do the work"),
});

const auditEntrySchema = auditEventSchema
  .extend({
    id: z.int(),
    at: z.iso.datetime(),
    who: z.string(),
    outcomes: z.array(z.enum(jobStates)).describe("The present states of the jobs that it queued, each once"),
  })
  .meta({ id: "AuditEntry" });

type AuditEntry = z.output<typeof auditEntrySchema>;

const jobFieldsSchema = z.object({ imports: z.array(z.int()).default([]), job: z.int().optional() });

function jobIdsOf(details: unknown): number[] {
  const { imports = [], job } = jobFieldsSchema.safeParse(details).data ?? {};
  return job === undefined ? imports : [job];
}

async function withOutcomes(catalog: Catalog, entries: Array<Omit<AuditEntry, "outcomes">>): Promise<AuditEntry[]> {
  const ids = entries.flatMap(({ details }) => jobIdsOf(details));
  const jobs = await catalog.job.findMany({ where: { id: { in: ids } }, select: { id: true, state: true } });
  const states = new Map(jobs.map(({ id, state }) => [id, state as JobState]));
  return entries.map((entry) => ({
    ...entry,
    outcomes: [...new Set(jobIdsOf(entry.details).flatMap((id) => states.get(id) ?? []))],
  }));
}

/** The work is done or queued by now, so an entry that cannot be stored goes to the log rather than failing the call. */
export async function recordAudit(
  { catalog, log }: Services<"catalog" | "log">,
  caller: Caller & { email?: string },
  event: z.output<typeof auditEventSchema>,
): Promise<void> {
  // People choose their own names, so a name alone does not say who it was.
  const who = caller.email ? `${caller.name} (${caller.email})`.slice(-255) : caller.name;
  const data = { ...event, details: JSON.stringify(event.details), callerId: caller.id, who };
  await catalog.auditEntry
    .create({ data, select: { id: true } })
    .catch((err: unknown) => log.error({ err, entry: data }, "could not store an audit entry"));
}

export const listAudit = defineUseCase({
  summary: "Read the audit log, newest first",
  role: "admin",
  input: z.object({
    search: z.string().trim().max(200).optional().describe("Part of who, what or the details, in any letter case"),
    action: z.string().optional(),
    ...pagingFields,
  }),
  output: z.object({ total: z.int(), actions: z.array(z.string()), entries: z.array(auditEntrySchema) }),
  async run({ search, action, page, size }, { services }) {
    const { auditEntry } = services.catalog;
    const holds = { contains: search };
    const where = { action, ...(search && { OR: [{ who: holds }, { subject: holds }, { details: holds }] }) };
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
    const entries = rows.map((row) => ({
      ...row,
      at: row.at.toISOString(),
      details: fromJson(z.unknown(), row.details),
    }));
    return {
      total,
      actions: actions.map((group) => group.action),
      entries: await withOutcomes(services.catalog, entries),
    };
  },
});

const DELETE_BATCH_ROWS = 10_000;

/** By age and never by count, so that nobody can push an entry out by causing others. */
export async function forgetOldAudit({ catalog, settings }: Services<"catalog" | "settings">): Promise<void> {
  if (settings.auditDays === undefined) return;
  const oldest = await catalog.auditEntry.findFirst({ orderBy: { id: "asc" }, select: { id: true } });
  if (!oldest) return;
  const cutoff = new Date(Date.now() - settings.auditDays * DAY_MS);
  // The times have no index, but they rise with the ids.
  await catalog.auditEntry.deleteMany({ where: { id: { lt: oldest.id + DELETE_BATCH_ROWS }, at: { lt: cutoff } } });
}
