import { randomUUID } from "node:crypto";
import { Redis } from "ioredis";
import { Mutex } from "redis-semaphore";
import { MillraceError, messageOf } from "@/lib/errors";
import type { Log } from "@/lib/log";
import { lockLost } from "@/lib/store/errors";
import type { Coordination } from "./coordination";
import type { MessageQueue } from "./message-queue";

const LEASE_MS = 10_000;
const RENEW_MS = 2000;

const redisUnavailable = (url: URL, cause: unknown): MillraceError =>
  new MillraceError(
    "REDIS_UNAVAILABLE",
    {
      en: `Redis at ${url.host} is not available (${messageOf(cause)}). Check that it runs, and check REDIS_URL.`,
      zh: `无法使用位于 ${url.host} 的 Redis（${messageOf(cause)}）。请确认它正在运行，并检查 REDIS_URL。`,
    },
    { kind: "unavailable", cause },
  );

const askingAt =
  (url: URL) =>
  <T>(reply: Promise<T>): Promise<T> =>
    reply.catch((error: unknown) => Promise.reject(redisUnavailable(url, error)));

/** Plain keys, for what has to be settled before the installation's prefix is known. */
export interface RedisKeys {
  get(key: string): Promise<string | null>;
  set(key: string, value: string): Promise<unknown>;
}

export function plainKeys(client: Redis, url: URL): RedisKeys {
  const ask = askingAt(url);
  return { get: (key) => ask(client.get(key)), set: (key, value) => ask(client.set(key, value)) };
}

/** While Redis cannot be asked, nobody else can take the lock either, so the work goes on. */
class PatientMutex extends Mutex {
  protected override _refresh(): Promise<boolean> {
    return super._refresh().catch(() => true);
  }
}

/** Fails at once if Redis is not there; once connected, it reconnects for ever. */
export async function connectRedis(url: URL): Promise<Redis> {
  const client = new Redis(url.href, {
    lazyConnect: true,
    connectTimeout: 5000,
    commandTimeout: 5000,
    enableOfflineQueue: false,
    disconnectTimeout: 100,
    retryStrategy: (tries) => Math.min(tries * 100, 1000),
  });
  // A failed connect() says only that the connection is closed.
  let cause: unknown;
  client.on("error", (error) => (cause = error));
  try {
    await client.connect();
    await client.ping();
    return client;
  } catch (error) {
    client.disconnect();
    throw redisUnavailable(url, cause ?? error);
  }
}

export async function coordinateOnRedis(
  client: Redis,
  url: URL,
  prefix: string,
  worker: string,
  log: Log,
): Promise<Coordination> {
  const ask = askingAt(url);
  const ignore = (err: unknown): void => log.debug({ err }, "Redis did not answer");
  const version = /redis_version:(\S+)/.exec(await client.info("server").catch(() => ""))?.[1] ?? "";
  let messages: MessageQueue | undefined;
  return {
    redis: { description: `Redis ${version}`.trim(), url, prefix },
    async tryLock(lane) {
      const lost = new AbortController();
      const mutex = new PatientMutex(client, `${prefix}:${lane}`, {
        identifier: `${randomUUID()} ${worker}`,
        lockTimeout: LEASE_MS,
        refreshInterval: RENEW_MS,
        acquireAttemptsLimit: 1,
        retryInterval: 1,
        onLockLost: () => lost.abort(lockLost()),
      });
      if (!(await ask(mutex.tryAcquire()))) return undefined;
      return { signal: lost.signal, release: () => mutex.release().catch(ignore) };
    },
    async heldLocks() {
      const start = `mutex:${prefix}:`;
      const keys = (await ask(client.scanStream({ match: `${start}*`, count: 10_000 }).toArray())).flat() as string[];
      const holders = keys.length ? await ask(client.mget(keys)) : [];
      return keys.flatMap((key, index) => {
        const holder = holders[index];
        return holder ? { lane: key.slice(start.length), worker: holder.slice(holder.indexOf(" ") + 1) } : [];
      });
    },
    announce(lane) {
      messages?.queue.add("look", { lane }, { removeOnComplete: true, removeOnFail: true }).catch(ignore);
    },
    async listen(look) {
      const { openMessageQueue } = await import("./message-queue");
      messages = openMessageQueue<{ lane: string }>(client, prefix, "lanes", ({ data }) => look(data.lane), ignore);
    },
    async close() {
      await messages?.close();
      client.disconnect();
    },
  };
}
