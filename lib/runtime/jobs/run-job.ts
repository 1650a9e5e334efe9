import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { type Failure, isMillraceError, toFailure } from "@/lib/core/errors";
import { lockLost } from "@/lib/store";
import type { Services } from "../services";
import { cancelled, interrupted, keepsCrashing } from "./errors";
import { asTransientFault } from "./faults";
import { RunHistory } from "./history";
import type { Job, JobHandler } from "./job";

const WATCH_MS = 400;
const MAX_CRASHES = 5;
/** An error that nobody foresaw may still be transient, so it is retried this often. */
const MAX_UNEXPECTED = 2;
const MAX_BACKOFF_MS = 5000;
/** A new try keeps the last one's reason for this long, so that the reason does not flicker while the fault lasts. */
const KEEP_REASON_MS = 3000;

/** Decides whether a job whose run threw is queued again, cancelled or failed. */
function afterFailure(failure: Failure, faults: number): Partial<Job> {
  if (failure.code === "HANDED_BACK") return { state: "queued" };
  if (failure.code === "CANCELLED") return { state: "cancelled", finishedAt: new Date() };
  const reason = JSON.stringify(failure);
  if (failure.kind === "unavailable" || (failure.kind === "internal" && faults < MAX_UNEXPECTED)) {
    const notBefore = new Date(Date.now() + Math.min(250 * 2 ** faults, MAX_BACKOFF_MS));
    return { state: "queued", error: reason, faults: faults + 1, notBefore };
  }
  return { state: "failed", error: reason, finishedAt: new Date() };
}

/** Runs one job under its lane's lock, and records how it ended. Returns nothing if the job is no longer this run's. */
export async function runJob(
  services: Services,
  found: Job,
  handler: JobHandler,
  signals: { lock: AbortSignal; shutdown: AbortSignal; announcements: EventTarget },
): Promise<Job | undefined> {
  const { catalog, log, processId, store } = services;
  const { id, kind, lane } = found;
  // With the lock free, a job that says "running" has lost its worker.
  const crashes = found.crashes + (found.state === "running" ? 1 : 0);
  const history = new RunHistory(found);
  const claimed = {
    state: "running",
    claim: randomUUID(),
    worker: processId,
    crashes,
    startedAt: found.startedAt ?? new Date(),
    history: history.soFar(),
  };
  const taken = await catalog.job.updateMany({ where: { id, state: found.state, claim: found.claim }, data: claimed });
  if (taken.count === 0) return undefined;
  const job = { ...found, ...claimed };
  const mine = { id, claim: claimed.claim };

  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const listening = new AbortController();
  for (const [signal, reason] of [
    [signals.lock, lockLost],
    [signals.shutdown, interrupted],
  ] as const) {
    if (signal.aborted) stop.abort(reason());
    signal.addEventListener("abort", () => stop.abort(reason()), { signal: listening.signal });
  }
  if (job.cancelling) stop.abort(cancelled());
  if (crashes >= MAX_CRASHES) stop.abort(keepsCrashing(crashes));

  let progress: unknown;
  let [faults, advanced] = [job.faults, false];
  const updates = (): Partial<Job> => ({
    ...(progress !== undefined && { progress: JSON.stringify(progress), history: history.soFar() }),
    ...(advanced && { crashes: 0, faults: 0 }),
  });
  const keepReasonUntil = Date.now() + KEEP_REASON_MS;
  let storedReason = job.error;
  function reasonToWait(): string | null {
    const blocked = job.dataset && store.blocked.get(job.dataset);
    if (blocked) return JSON.stringify(toFailure(blocked));
    return !advanced && Date.now() < keepReasonUntil ? job.error : null;
  }
  async function watch(): Promise<void> {
    const error = reasonToWait();
    const data = { ...updates(), ...(error !== storedReason && { error }) };
    if (Object.keys(data).length > 0) await catalog.job.updateMany({ where: { ...mine, state: "running" }, data });
    storedReason = error;
    const others = await catalog.job.findMany({
      where: { OR: [{ id }, { state: "queued", lane, urgent: true }] },
      select: { id: true, claim: true, cancelling: true },
    });
    const own = others.find((other) => other.id === id);
    if (own?.claim !== mine.claim) stop.abort(lockLost());
    else if (own.cancelling) stop.abort(cancelled());
    else if (others.length > 1 && !job.urgent) stop.abort(interrupted());
  }
  let watching: Promise<void> | undefined;
  function startWatch(): void {
    watching ??= watch()
      .catch((err: unknown) => log.debug({ err, job: id }, "could not store progress"))
      .finally(() => (watching = undefined));
  }
  const watcher = setInterval(startWatch, WATCH_MS);
  // An undo or a cancel need not wait for the next look, by which time a short import may be published.
  signals.announcements.addEventListener(lane, startWatch, { signal: listening.signal });

  let end: Partial<Job>;
  let failure: Failure | undefined;
  try {
    const { state = "done", result } =
      (await handler({
        services,
        job,
        signal: stop.signal,
        lockSignal: signals.lock,
        report: (value) => void (progress = value),
        advanced: () => void ([faults, advanced] = [0, true]),
      })) ?? {};
    end = { state, result: JSON.stringify(result) ?? null, finishedAt: new Date() };
  } catch (thrown) {
    const explained = asTransientFault(thrown);
    // Node's own waits throw an AbortError, whatever the reason was.
    const error: unknown = stop.signal.aborted && !isMillraceError(explained) ? stop.signal.reason : explained;
    if (!isMillraceError(error)) log.error({ err: error, job: id, kind }, "a job met an unexpected error");
    failure = toFailure(error);
    end = afterFailure(failure, faults);
  } finally {
    clearInterval(watcher);
    listening.abort();
  }
  await watching;
  const ran = end.state === "queued" ? history.paused(advanced) : history.soFar();
  const data = { ...updates(), history: ran, error: null, ...end };
  const { count } = await catalog.job.updateMany({ where: mine, data });
  log.info({ job: id, kind, lane, state: end.state, error: end.error ? failure?.code : undefined }, "a job ran");
  return count > 0 ? { ...job, ...data } : undefined;
}
