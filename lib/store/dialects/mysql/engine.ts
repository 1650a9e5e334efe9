import { createHash } from "node:crypto";
import type { Pool, PoolConnection } from "mysql2";
import { getOrCreate } from "@/lib/core/get-or-create";
import { storeBusy, storeInUse } from "../../errors";
import type { Engine, Purpose } from "../engine";
import { mysqlAddress } from "./address";
import { MysqlConnection, type Server } from "./connection";
import { mysqlDialect } from "./dialect";
import { explainMysqlError } from "./errors";
import { closePools, createPool, firstRow, readVersion, takeConnection } from "./pools";

/** `control` is for server locks and for cancelling queries, which must not wait for a free connection of the others. */
type PoolName = Exclude<Purpose, "guest"> | "control";

const COMMON = "sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', lc_messages = 'en_US', autocommit = 1";
/** MySQL 8 would give table sizes from a cache that lasts a day. Other servers skip this comment. */
const FRESH_SIZES = "/*!80003 , information_schema_stats_expiry = 0 */";
const sessionSettings: Record<PoolName, string> = {
  // Past the default 16 MB, some 15,000 texts, grouping goes to disk and takes six times as long.
  // To MySQL, the greater of an unsigned and a signed number is a decimal, which it refuses here.
  read: `${COMMON}, ${["tmp_table_size", "max_heap_table_size"].map((name) => `${name} = CAST(GREATEST(@@${name}, ${128 << 20}) AS UNSIGNED)`).join(", ")} ${FRESH_SIZES}`,
  control: COMMON,
  // The server drops a stalled writer before its lease ends, so that it cannot block its successor.
  // A change to a table gives up at once: waiting behind one reader, it would block all the others.
  write: `${COMMON}, wait_timeout = 8, net_read_timeout = 8, lock_wait_timeout = 1, innodb_lock_wait_timeout = 15`,
};
const poolSizes: Record<PoolName, number> = { read: 24, write: 32, control: 8 };
/** A packet holds a few bytes besides its statement. */
const PACKET_OVERHEAD_BYTES = 16;
const OWNERSHIP_CHECK_MS = 2000;

export async function openMysql(url: URL): Promise<Engine> {
  const address = mysqlAddress(url);
  const pools = new Map<PoolName, Pool>();
  /** The connections that have their settings, and the longest statement that each takes. */
  const prepared = new WeakMap<PoolConnection, number>();
  const server: Server = {
    localInfile: false,
    explain: (error) => explainMysqlError(error, `${address.host}:${address.port}`),
    killQuery: async (threadId) => void (await control(`KILL QUERY ${threadId}`)),
  };

  function poolFor(purpose: PoolName): Pool {
    const limits = { connectionLimit: poolSizes[purpose], idleTimeout: purpose === "write" ? 4000 : 60_000 };
    return getOrCreate(pools, purpose, () => createPool({ ...address, ...limits }));
  }

  async function connect(purpose: PoolName): Promise<MysqlConnection> {
    const native = await takeConnection(poolFor(purpose)).catch((error) => Promise.reject(server.explain(error)));
    if (!prepared.has(native)) prepared.set(native, await prepare(new MysqlConnection(native, server), purpose));
    return new MysqlConnection(native, server, prepared.get(native));
  }

  async function prepare(connection: MysqlConnection, purpose: PoolName): Promise<number> {
    try {
      await connection.run(`SET SESSION ${sessionSettings[purpose]}`);
      await connection.run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
      const { rows } = await connection.run<{ bytes: unknown }>("SELECT @@max_allowed_packet AS bytes");
      return Number(rows[0]!.bytes) - PACKET_OVERHEAD_BYTES;
    } catch (error) {
      connection.release(false);
      throw error;
    }
  }

  async function control<Row>(statement: string): Promise<Row | undefined> {
    return firstRow<Row>(await connect("control"), statement);
  }

  /** A lock on the server, held until the connection is dropped. Its name must be short, and is shared by all databases. */
  async function takeLock(purpose: string, waitSeconds: number): Promise<MysqlConnection | undefined> {
    const name = `millrace-${purpose}-${createHash("sha256").update(address.database).digest("hex").slice(0, 32)}`;
    const connection = await connect("control");
    const taken = await connection.run<{ taken: unknown }>(`SELECT GET_LOCK('${name}', ${waitSeconds}) AS taken`).then(
      ({ rows }) => Number(rows[0]?.taken) === 1,
      (error: unknown) => (connection.release(false), Promise.reject(error)),
    );
    if (taken) return connection;
    connection.release(true);
    return undefined;
  }

  let ownership: MysqlConnection | undefined;
  let ownershipCheck: NodeJS.Timeout | undefined;

  /** A restart of the server forgets the lock, so it is taken again. Fencing keeps writes safe in between. */
  async function keepOwnership(): Promise<void> {
    await ownership?.run("SELECT 1").catch(() => (ownership = undefined));
    ownership ??= await takeLock("owner", 0).catch(() => undefined);
    if (ownershipCheck) ownershipCheck.refresh();
  }

  async function close(): Promise<void> {
    clearTimeout(ownershipCheck);
    ownershipCheck = undefined;
    await closePools(pools.values());
  }

  const facts = await control<{ version: string; localInfile: unknown }>(
    "SELECT VERSION() AS version, @@local_infile AS localInfile",
  ).catch(async (error: unknown) => (await close(), Promise.reject(error)));
  const { isMariadb, description } = readVersion(facts!.version);
  server.localInfile = Number(facts!.localInfile) === 1;

  return {
    dialect: mysqlDialect(isMariadb),
    description,
    connect: (purpose) => connect(purpose === "guest" ? "read" : purpose),
    async exclusively(work) {
      const lock = await takeLock("start", 60);
      if (!lock) throw storeBusy(undefined);
      return work().finally(() => lock.release(false));
    },
    async own() {
      ownership = await takeLock("owner", 0);
      if (!ownership) throw storeInUse();
      ownershipCheck = setTimeout(() => void keepOwnership(), OWNERSHIP_CHECK_MS).unref();
    },
    // InnoDB reuses the space of deleted rows, and gives that of dropped tables back.
    shrink: async () => {},
    close,
  };
}
