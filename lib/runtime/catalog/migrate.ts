import { readdirSync, readFileSync } from "node:fs";
import { messageOf } from "@/lib/core/errors";
import { migrate } from "@/lib/store";
import { packagePath } from "../package-path";
import type { Catalog, CatalogProvider } from "./catalog";

/** A migration is plain SQL for both providers, except for these words. `{mysqlOnly}` holds for its line. */
const spellings: Record<CatalogProvider, Record<string, string>> = {
  sqlite: {
    "{id}": "INTEGER PRIMARY KEY AUTOINCREMENT",
    "{time}": "DATETIME",
    "{text}": "TEXT",
    "{options}": "",
    "{mysqlOnly}": "--",
  },
  mysql: {
    "{id}": "INT NOT NULL AUTO_INCREMENT PRIMARY KEY",
    "{time}": "DATETIME(3)",
    "{text}": "LONGTEXT",
    "{options}": "ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
    "{mysqlOnly}": "",
  },
};

/** MySQL commits each DDL statement, so a migration that was cut short meets its own first half. */
const ALREADY_DONE = /Duplicate (key|column) name/;

function statementsOf(text: string, provider: CatalogProvider): string[] {
  return text
    .replace(/\{\w+\}/g, (word) => spellings[provider][word] ?? word)
    .replace(/^\s*--.*$/gm, "")
    .split(";")
    .filter((statement) => statement.trim());
}

type Transaction = Pick<Catalog, "$executeRawUnsafe">;

async function apply(transaction: Transaction, name: string, provider: CatalogProvider): Promise<void> {
  for (const statement of statementsOf(readFileSync(packagePath("prisma/migrations", name), "utf8"), provider)) {
    await transaction.$executeRawUnsafe(statement).catch((error: unknown) => {
      if (!ALREADY_DONE.test(messageOf(error))) throw error;
    });
  }
}

export async function migrateCatalog(catalog: Catalog, provider: CatalogProvider): Promise<void> {
  await catalog.$executeRawUnsafe("CREATE TABLE IF NOT EXISTS millrace_migrations (name VARCHAR(100) PRIMARY KEY)");
  const rows = await catalog.$queryRawUnsafe<Array<{ name: string }>>("SELECT name FROM millrace_migrations");
  const files = readdirSync(packagePath("prisma/migrations")).sort();
  await migrate<Transaction>({
    migrations: new Map(files.map((name) => [name, (transaction) => apply(transaction, name, provider)])),
    applied: rows.map((row) => row.name),
    connect: (work) => catalog.$transaction(work, { timeout: 600_000, maxWait: 30_000 }),
    record: (transaction, name) => transaction.$executeRawUnsafe("INSERT INTO millrace_migrations VALUES (?)", name),
  });
}
