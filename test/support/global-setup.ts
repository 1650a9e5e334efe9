import { execFileSync } from "node:child_process";
import { hasPrograms } from "./programs";
import { startMysql, startRedis } from "./servers";

const HINT = "install Debian's mariadb-server and redis-server, or their like";

/** Builds dist/, which worker threads and real processes run from, and starts the servers that all suites share. */
export default async function setup({ provide }) {
  execFileSync(process.execPath, ["scripts/build.js", "--server-only"], { stdio: "inherit" });
  if (!hasPrograms([...(process.env.MYSQLD ? [] : ["mariadbd", "mariadb-install-db"]), "redis-server"], HINT)) {
    console.warn(`Skipping the suites on MySQL and Redis: ${HINT}.`);
    return undefined;
  }
  const [mysql, redis] = await Promise.all([startMysql(), startRedis()]);
  provide("servers", { mysqlUrl: mysql.url, redisUrl: redis.url });
  return () => Promise.all([mysql.remove(), redis.remove()]);
}
