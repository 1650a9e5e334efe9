import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { hasPrograms } from "./programs";
import { startMysql, startRedis } from "./servers";

const HINT = "install Debian's mariadb-server and redis-server, or their like";

/** Builds dist/, which worker threads and real processes run from, and starts the servers that all suites share. */
export default async function setup({ provide }) {
  execFileSync(process.execPath, ["scripts/build.js", "--server-only"], { stdio: "inherit" });
  const folder = mkdtempSync(path.join(tmpdir(), "millrace-suites-"));
  provide("folder", folder);
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  if (!hasPrograms([...(process.env.MYSQLD ? [] : ["mariadbd", "mariadb-install-db"]), "redis-server"], HINT)) {
    console.warn(`Skipping the suites on MySQL and Redis: ${HINT}.`);
    return undefined;
  }
  const [mysql, redis] = await Promise.all([startMysql(), startRedis()]);
  provide("servers", { mysqlUrl: mysql.url, redisUrl: redis.url });
  return () => Promise.all([mysql.remove(), redis.remove()]);
}
