import type { Job } from "@/lib/jobs/job";
import type { Services } from "@/lib/services";
import type { Prisma } from "@/prisma/generated/sqlite/client";

/** One page of the jobs that match, newest first, and how many match in all. */
export async function pageOfJobs(
  { catalog }: Services,
  where: Prisma.JobWhereInput,
  { page, size }: { page: number; size: number },
): Promise<{ total: number; jobs: Job[] }> {
  const jobs = await catalog.job.findMany({ where, orderBy: { id: "desc" }, skip: (page - 1) * size, take: size });
  return { total: await catalog.job.count({ where }), jobs };
}
