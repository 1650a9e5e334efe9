// The two statements on the catalog that Prisma cannot express.
import type { PrismaClient } from "@/prisma/generated/sqlite/client";

/** Counts finished imports, and the rows they wrote, by minute. Every zone's day starts on a whole minute. */
export async function importsByMinute(
  catalog: PrismaClient,
  since: Date,
): Promise<Array<{ atMs: number; imports: number; rows: number }>> {
  // SQLite and MySQL both accept this statement.
  const minutes = await catalog.$queryRaw<Array<{ minute: string; imports: unknown; loaded: unknown }>>`
    SELECT SUBSTR(finishedAt, 1, 16) AS minute, COUNT(*) AS imports,
      SUM(JSON_EXTRACT(result, '$.counts.inserted') + JSON_EXTRACT(result, '$.counts.updated')) AS loaded
    FROM millrace_jobs WHERE kind = 'import' AND state = 'done' AND finishedAt >= ${since} GROUP BY 1`;
  return minutes.map(({ minute, imports, loaded }) => ({
    atMs: Date.parse(`${minute.replace(" ", "T")}Z`),
    imports: Number(imports),
    rows: Number(loaded),
  }));
}

/** Writes a consistent copy of the embedded catalog to a new file. */
export async function copyCatalog(catalog: PrismaClient, file: string): Promise<void> {
  await catalog.$executeRaw`VACUUM INTO ${file}`;
}
