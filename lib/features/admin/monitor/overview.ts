import { DateTime } from "luxon";
import { z } from "zod";
import { zoneSchema } from "@/lib/core/dataset/definition";
import { findHolds } from "@/lib/features/imports/after-import/status";
import { unfolded } from "@/lib/features/imports/followed";
import { importViewSchema, withoutHistory } from "@/lib/features/imports/import-view";
import { importJob } from "@/lib/features/imports/jobs";
import { activitySchema, readActivity, setupOf, setupSchema, withWaits } from "@/lib/runtime/jobs/activity";
import { type Job, unfinishedStates } from "@/lib/runtime/jobs/job";
import { jobView, jobViewSchema } from "@/lib/runtime/jobs/job-view";
import { type CallContext, defineUseCase } from "@/lib/runtime/use-case";
import { importsByMinute } from "@/lib/store";
import { currentViews } from "./imports";
import { otherJobsFilter } from "./jobs";

const LIST_SIZE = 6;
const FAILURE_DAYS = 7;
const CHART_DAYS = 30;

const workSchema = z.union([importViewSchema, jobViewSchema]);
const listingSchema = z.object({ total: z.int(), first: z.array(workSchema).describe("The first few of `total`") });
const overviewSchema = activitySchema.extend({
  open: listingSchema,
  failures: listingSchema,
  latest: z.array(workSchema),
  setup: setupSchema,
});
const daySchema = z.object({ day: z.iso.date(), imports: z.int(), rows: z.int() });

export type Work = z.output<typeof workSchema>;
export type Overview = z.output<typeof overviewSchema>;
export type Day = z.output<typeof daySchema>;

async function toWork(context: CallContext, jobs: Job[]): Promise<Work[]> {
  const isImport = ({ kind }: Job): boolean => kind === importJob.kind;
  const views = [
    ...(await currentViews(context, jobs.filter(isImport))).map(withoutHistory),
    ...(await withWaits(context.services, jobs.filter((job) => !isImport(job)).map(jobView))),
  ];
  return jobs.flatMap(({ id }) => views.filter((view) => view.id === id));
}

export const showOverview = defineUseCase({
  summary: "Show running work, the failures that need action, the latest imports, live workers and held locks",
  role: "viewer",
  input: z.object({}),
  output: overviewSchema,
  async run(_, context) {
    const { services } = context;
    const { job } = services.catalog;
    const watched = { OR: [{ kind: importJob.kind }, otherJobsFilter] };
    const open = { ...watched, state: { in: unfinishedStates } };
    const finishedAt = { gt: DateTime.now().minus({ days: FAILURE_DAYS }).toJSDate() };
    const undelivered = (await findHolds(services.catalog)).map(({ importId }) => importId);
    const unresolved = { ...watched, state: "failed", resolved: false, finishedAt };
    // Prisma writes an empty list as `OR 1=0`, for which SQLite reads every job.
    const failed = undelivered.length > 0 ? { OR: [unresolved, { id: { in: undelivered } }] } : unresolved;
    const [openTotal, openJobs, failedTotal, failedJobs, latest, activity] = await Promise.all([
      job.count({ where: open }),
      job.findMany({ where: open, orderBy: [{ state: "desc" }, { id: "asc" }], take: LIST_SIZE }),
      job.count({ where: failed }),
      job.findMany({ where: failed, orderBy: { finishedAt: "desc" }, take: LIST_SIZE }),
      job.findMany({
        where: { kind: importJob.kind, state: "done", ...unfolded },
        orderBy: { id: "desc" },
        take: LIST_SIZE,
      }),
      readActivity(services),
    ]);
    return {
      open: { total: openTotal, first: await toWork(context, openJobs) },
      failures: { total: failedTotal, first: await toWork(context, failedJobs) },
      latest: await toWork(context, latest),
      ...activity,
      setup: setupOf(services),
    };
  },
});

export const showDays = defineUseCase({
  summary: "Count the rows that imports inserted or updated on each of the last 30 days",
  role: "viewer",
  input: z.object({ zone: zoneSchema.default("UTC") }),
  output: z.object({ days: z.array(daySchema) }),
  async run({ zone }, { services }) {
    const start = DateTime.now()
      .setZone(zone)
      .startOf("day")
      .minus({ days: CHART_DAYS - 1 });
    const starts = Array.from({ length: CHART_DAYS }, (_, days) => start.plus({ days }));
    const days = starts.map((day) => ({ day: day.toISODate()!, imports: 0, rows: 0 }));
    for (const { atMs, imports, rows } of await importsByMinute(services.catalog, start.toJSDate())) {
      const day = days[starts.findLastIndex((each) => each.toMillis() <= atMs)]!;
      day.imports += imports;
      day.rows += rows;
    }
    return { days };
  },
});
