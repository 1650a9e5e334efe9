import { Redis } from "ioredis";
import type { Answer } from "@/lib/convert/types";
import { addressOf } from "@/lib/core/dataset/lookup-secrets";
import type { OriginSettings } from "@/lib/core/dataset/lookups";
import { messageOf } from "@/lib/core/errors";
import { LazyConnection } from "@/lib/core/lazy-connection";
import { entryLacksFields, notJson } from "../errors";
import { jsonField, parseExactJson, pathsOf, textAt } from "./json-fields";
import { type Origin, Outage } from "./origin";
import { type Entry, hashReader, keyReader } from "./redis-entries";

/** The field that stands for an entry's whole text. Any other is a path into an entry that holds JSON. */
const WHOLE = "value";

export function redisOrigin(settings: OriginSettings<"redis">, fields: readonly string[], width: number = 1): Origin {
  const readsJson = fields.some((field) => field !== WHOLE);
  const place = `${addressOf(settings)} ${settings.hash ?? settings.key}`;
  const read = settings.key === undefined ? hashReader(settings.hash!) : keyReader(settings.key, width);
  const connection = new LazyConnection(connect);

  async function connect(): Promise<{ redis: Redis; close(): void }> {
    // The caller does the retrying, so ioredis must neither queue nor reconnect.
    const redis = new Redis(settings.url, { lazyConnect: true, retryStrategy: null, commandTimeout: 10_000 });
    let cause: unknown;
    redis.on("error", (error) => (cause ??= error));
    await redis.connect().catch((error) => (cause ??= error));
    // A database that cannot be selected is only an event, after which the client would read database 0.
    if (cause === undefined) return { redis, close: () => redis.disconnect() };
    redis.disconnect();
    throw cause;
  }

  function answerOfHash(entry: Record<string, string>, value: string): Answer {
    const answer = fields.map((field) => (Object.hasOwn(entry, field) ? entry[field]! : null));
    if (answer.every((field) => field === null)) throw entryLacksFields(place, value, fields, pathsOf(entry));
    return answer;
  }

  function answerOf(entry: Entry, value: string): Answer {
    if (entry === null) return null;
    if (typeof entry !== "string") return answerOfHash(entry, value);
    if (!readsJson) return fields.map(() => entry);
    const document = parseExactJson(entry);
    if (typeof document !== "object" || !/^\s*[[{]/.test(entry)) throw notJson(place, value);
    // A mistyped path would otherwise leave every cell empty, and no later run would look those rows up again.
    if (fields.every((field) => field !== WHOLE && textAt(document, field) === undefined))
      throw entryLacksFields(place, value, fields, pathsOf(document));
    return fields.map((field) => (field === WHOLE ? entry : jsonField(document, field)));
  }

  return {
    batchSize: 5000,
    concurrency: 1,
    async fetch(values) {
      const entries = await connection
        .open()
        .then(({ redis }) => read(redis, values))
        .catch(async (error: unknown) => {
          await connection.close();
          throw new Outage(messageOf(error));
        });
      return entries.map((entry, index) => answerOf(entry, values[index]!));
    },
    close: () => connection.close(),
  };
}
