import path from "node:path";
import { pathToFileURL } from "node:url";
import { mysqlAddress } from "@/lib/store";
import type { PrismaClient } from "@/prisma/generated/sqlite/client";
import type { Settings } from "../settings";
import { connectCatalog } from "./connect";

/** Both clients come from one set of models, so one type serves for both. */
export type Catalog = PrismaClient;
export type CatalogProvider = "sqlite" | "mysql";

export function catalogProvider(settings: Pick<Settings, "databaseUrl">): CatalogProvider {
  return settings.databaseUrl ? "mysql" : "sqlite";
}

export async function openCatalog({
  dataFolder,
  databaseUrl,
}: Pick<Settings, "dataFolder" | "databaseUrl">): Promise<Catalog> {
  if (!databaseUrl) {
    const [{ PrismaClient }, { PrismaLibSql }] = await Promise.all([
      import("@/prisma/generated/sqlite/client"),
      import("@prisma/adapter-libsql"),
    ]);
    const url = pathToFileURL(path.join(dataFolder, "catalog.sqlite")).href;
    const catalog = new PrismaClient({ adapter: new PrismaLibSql({ url }) });
    // Prisma starts while DuckDB opens on another thread. Left to the first query, it would start afterwards.
    await connectCatalog(catalog);
    return catalog;
  }
  const [{ PrismaClient }, { PrismaMariaDb }] = await Promise.all([
    import("@/prisma/generated/mysql/client"),
    import("@prisma/adapter-mariadb"),
  ]);
  const adapter = new PrismaMariaDb({
    ...mysqlAddress(databaseUrl),
    connectionLimit: 8,
    minimumIdle: 1,
    connectTimeout: 5000,
    acquireTimeout: 6000,
    initSql: "SET SESSION sql_mode = 'STRICT_ALL_TABLES'",
  });
  return new PrismaClient({ adapter }) as unknown as Catalog;
}
