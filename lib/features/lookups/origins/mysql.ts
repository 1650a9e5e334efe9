import type { Answer } from "@/lib/convert/types";
import { addressOf } from "@/lib/core/dataset/lookup-secrets";
import { listOf, splitParts } from "@/lib/core/dataset/lookup-values";
import type { OriginSettings } from "@/lib/core/dataset/lookups";
import { isMillraceError, messageOf } from "@/lib/core/errors";
import { LazyConnection } from "@/lib/core/lazy-connection";
import { unknownField } from "@/lib/features/datasets/errors";
import { openLookupTable } from "@/lib/store";
import { ambiguous } from "../errors";
import { type Origin, Outage } from "./origin";

export function mysqlOrigin(settings: OriginSettings<"mysql">, fields: readonly string[]): Origin {
  const place = `${addressOf(settings)} ${settings.table}`;
  const keys = listOf(settings.key);
  const connection = new LazyConnection(() =>
    openLookupTable(new URL(settings.url), settings.table, keys, fields, (name, present) =>
      unknownField(place, name, present),
    ),
  );

  async function read(values: readonly string[]): Promise<Answer[]> {
    const table = await connection.open();
    const found = new Map<string | null, Answer>();
    // The column's collation may ignore case; filing rows under their own key keeps the match exact.
    const asked = values.map((value) => splitParts(value, keys.length));
    for (const row of await table.select(asked)) {
      const [stored, answer] = [row.slice(0, keys.length).map(String), row.slice(keys.length)];
      const key = table.keyOf(stored);
      if (found.get(key)?.some((field, index) => field !== answer[index]))
        throw ambiguous(place, keys.join(", "), stored.join(", "));
      if (key !== null) found.set(key, answer);
    }
    if (!found.size && (await table.isEmpty())) throw new Error(`the table ${settings.table} is empty`);
    return asked.map((cells) => found.get(table.keyOf(cells)) ?? null);
  }

  return {
    batchSize: 2000,
    concurrency: 1,
    fetch: (values) =>
      read(values).catch(async (error: unknown) => {
        await connection.close();
        throw isMillraceError(error) ? error : new Outage(messageOf(error));
      }),
    close: () => connection.close(),
  };
}
