import { setTimeout as sleep } from "node:timers/promises";
import { type Job, Queue, Worker } from "bullmq";
import { Redis } from "ioredis";

const CLOSING_MS = 1000;

export interface MessageQueue {
  queue: Queue;
  close(): Promise<void>;
}

/** A BullMQ queue on `client`, which stays the caller's to close, and this process as one of its consumers. */
export function openMessageQueue<Data>(
  client: Redis,
  prefix: string,
  name: string,
  onMessage: (message: Job<Data>) => unknown,
  onError: (error: unknown) => void,
): MessageQueue {
  // The consumer waits for messages, so it needs a connection without the other's time limits.
  const blocking = client
    .duplicate({ maxRetriesPerRequest: null, commandTimeout: undefined, enableOfflineQueue: true, lazyConnect: false })
    .on("error", onError);
  const queue = new Queue(name, { connection: client, prefix }).on("error", onError);
  const consumer = new Worker<Data>(name, async (message) => onMessage(message), { connection: blocking, prefix });
  consumer.on("error", onError);
  return {
    queue,
    async close() {
      // Closing politely would wait for a Redis that is down.
      const closing = Promise.allSettled([consumer.close(true), queue.close()]);
      await Promise.race([closing, sleep(CLOSING_MS, null, { ref: false })]);
      blocking.disconnect();
    },
  };
}
