import { isPassing } from "@/lib/jobs/faults";
import { toFailure } from "@/lib/errors";
import type { JobContext } from "@/lib/jobs/job";
import { notePollDone, notePollFailed } from "@/lib/sources/health";
import { Line } from "@/lib/sources/line";
import { getSource, openDefinition } from "@/lib/sources/sources";

export async function pollJob(context: JobContext): Promise<void> {
  const { services, job, signal } = context;
  const stored = await getSource(services, job.source!);
  let line: Line | undefined;
  try {
    const source = openDefinition(services, stored);
    line = new Line(source, services.folder.root, signal);
    const { pollInbox } = await import("@/lib/sources/poll");
    await notePollDone(services, stored, await pollInbox({ ...context, source, line }, stored.id));
  } catch (error) {
    // Stopping closes the connection, which is no fault of the source. Nor is trouble with Millrace's own database.
    signal.throwIfAborted();
    if (!isPassing(error)) await notePollFailed(services, stored, toFailure(error));
    throw error;
  } finally {
    await line?.hangUp();
  }
}
