// The statements on the catalog that Prisma cannot express, or only slowly.
import type { Prisma, PrismaClient, SourceFile } from "@/prisma/generated/sqlite/client";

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

/** `createMany` takes a third of a millisecond for each row, which is a minute for a full inbox. */
export function insertSourceFiles(catalog: PrismaClient, files: SourceFile[]): Prisma.PrismaPromise<number> {
  const columns = Object.keys(files[0]!) as Array<keyof SourceFile>;
  const row = `(${columns.map(() => "?").join()})`;
  return catalog.$executeRawUnsafe(
    `INSERT INTO millrace_source_files (${columns.join()}) VALUES ${files.map(() => row).join()}`,
    ...files.flatMap((file) => columns.map((column) => file[column])),
  );
}

/** Writes a consistent copy of the embedded catalog to a new file. */
export async function copyCatalog(catalog: PrismaClient, file: string): Promise<void> {
  await catalog.$executeRaw`VACUUM INTO ${file}`;
}
