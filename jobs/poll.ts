import { toFailure } from "@/lib/core/errors";
import { LazyConnection } from "@/lib/core/lazy-connection";
import { connect } from "@/lib/features/sources/connections/connect";
import type { Connection } from "@/lib/features/sources/connections/connection";
import { filesFailed } from "@/lib/features/sources/errors";
import { recordPollDone, recordPollFailed } from "@/lib/features/sources/health";
import { ChangeCheck } from "@/lib/features/sources/polling/change-check";
import { pollJob } from "@/lib/features/sources/jobs";
import { getSource, openDefinition } from "@/lib/features/sources/sources";
import { isTransient } from "@/lib/runtime/jobs/faults";

export const pollHandler = pollJob.handle(async (context) => {
  const { services, job, signal } = context;
  const stored = await getSource(services.catalog, job.source!);
  let connection: LazyConnection<Connection> | undefined;
  signal.addEventListener("abort", () => void connection?.close(), { once: true });
  let failedCount: number;
  try {
    const source = openDefinition(services.secrets, stored);
    // Servers drop a connection that idles through a long import, so it is closed then, and made again.
    connection = new LazyConnection(async () => {
      signal.throwIfAborted();
      return connect(source, services.folder.root);
    });
    const pollInbox = source.follow
      ? (await import("@/lib/features/sources/following/follow")).followInbox
      : (await import("@/lib/features/sources/polling/poll")).pollInbox;
    const changes = new ChangeCheck(source.folders.inbox);
    const { failedFiles, lookAgainAt } = await pollInbox({ ...context, source, connection, changes }, stored.id);
    await recordPollDone(services.catalog, stored, lookAgainAt);
    failedCount = failedFiles.length;
  } catch (error) {
    // Stopping closes the connection, which is no fault of the source. Nor is trouble with Millrace's own database.
    signal.throwIfAborted();
    if (!isTransient(error)) await recordPollFailed(services.catalog, stored, toFailure(error));
    throw error;
  } finally {
    await connection?.close();
  }
  // The source itself works, so it neither backs off nor raises an alert beside those of the files.
  if (failedCount > 0) throw filesFailed(failedCount);
});
