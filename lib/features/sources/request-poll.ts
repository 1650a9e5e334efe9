import { type Job, unfinishedStates } from "@/lib/runtime/jobs/job";
import type { Services } from "@/lib/runtime/services";
import { pollJob } from "./jobs";
import { sourceLane } from "./sources";

/** Queues a poll or, if another has not ended, records this one as skipped and names that one. */
export async function requestPoll(
  services: Services<"catalog" | "coordination">,
  source: string,
  startedBy: string,
): Promise<{ poll: Job; unfinished: Job | null }> {
  const { catalog } = services;
  const fields = { lane: sourceLane(source), source, startedBy };
  const unfinished = await catalog.job.findFirst({ where: { lane: fields.lane, state: { in: unfinishedStates } } });
  const poll = unfinished
    ? await catalog.job.create({
        data: { ...fields, kind: pollJob.kind, input: "{}", state: "skipped", finishedAt: new Date() },
      })
    : await pollJob.enqueue(services, { ...fields, input: {} });
  return { poll, unfinished };
}
