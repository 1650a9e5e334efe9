import { promisify } from "node:util";
import mysql2, { type Pool, type PoolConnection, type PoolOptions } from "mysql2";
import type { Connection } from "../engine";

/** Its connections give big integers, decimals, times and JSON as exact text. */
export function createPool(options: PoolOptions & { connectionLimit: number; idleTimeout: number }): Pool {
  return mysql2.createPool({
    ...options,
    charset: "UTF8MB4_BIN",
    connectTimeout: 5000,
    // The pool closes idle connections only when this is below its limit.
    maxIdle: options.connectionLimit - 1,
    supportBigNumbers: true,
    bigNumberStrings: true,
    dateStrings: true,
    jsonStrings: true,
  });
}

export const takeConnection = (pool: Pool): Promise<PoolConnection> => promisify(pool.getConnection.bind(pool))();

export async function closePools(pools: Iterable<Pool>): Promise<void> {
  await Promise.allSettled([...pools].map((pool) => promisify(pool.end.bind(pool))()));
}

/** Runs one statement, and gives the connection back. */
export async function firstRow<Row>(connection: Connection, statement: string): Promise<Row | undefined> {
  return (await connection.run<Row>(statement).finally(() => connection.release(true))).rows[0];
}

/** From what `VERSION()` gives. The `release` of 10.11.6 is 101106. */
export function readVersion(version: string): { isMariadb: boolean; release: number; description: string } {
  const isMariadb = /mariadb/i.test(version);
  const [major = 0, minor = 0, patch = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  const description = `${isMariadb ? "MariaDB" : "MySQL"} ${version.split("-")[0]}`;
  return { isMariadb, release: major * 10_000 + minor * 100 + patch, description };
}
