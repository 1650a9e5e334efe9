import type { Pool, PoolConnection } from "mysql2";
import type { Engine } from "../dialects/engine";
import { mysqlAddress } from "../dialects/mysql/address";
import type { Server } from "../dialects/mysql/connection";
import { closePools, createPool, firstRow, readVersion, takeConnection } from "../dialects/mysql/pools";
import { AttachedConnection } from "./connection";
import { attachedDialect } from "./dialect";
import { explainConnectError, explainServerError, serverTooOld } from "./errors";

const MAX_CONNECTIONS = 6;
const IDLE_MS = 20_000;
/** A connection is checked this often, or a server that has gone silent would hold a request until its time limit. */
const CHECK_MS = 1000;
/** Millrace cancels a query sooner. This limit is for one that a killed process leaves behind. */
const SERVER_LIMIT_SECONDS = 150;

/** `TIMESTAMP` values are read in UTC. A statement gives up soon on a table that is being altered. */
const SETTINGS = `sql_mode = '', time_zone = '+00:00', lc_messages = 'en_US', autocommit = 1, lock_wait_timeout = 5,
  optimizer_switch = 'derived_merge=on', sql_select_limit = 18446744073709551615, sql_big_selects = 1
  /*!80003 , information_schema_stats_expiry = 0 */`;

const READ_ONLY = "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY";

/** Reads somebody else's MySQL or MariaDB, through a few connections that cannot write. */
export async function openAttachedEngine(url: URL): Promise<Engine> {
  const address = mysqlAddress(url);
  const where = `${address.host}:${address.port}`;
  const options = { ...address, flags: ["-LOCAL_FILES"], idleTimeout: IDLE_MS };
  const readers = createPool({ ...options, connectionLimit: MAX_CONNECTIONS });
  // Cancelling a query must not wait for a free connection.
  const control = createPool({ ...options, connectionLimit: 1 });
  const server: Server = {
    localInfile: false,
    explain: (error) => explainServerError(error, where),
    killQuery: async (threadId) => void (await firstRow(await take(control), `KILL QUERY ${threadId}`)),
  };

  const take = (pool: Pool): Promise<AttachedConnection> =>
    takeConnection(pool).then(
      (native) => new AttachedConnection(native, server),
      (error) => Promise.reject(explainConnectError(error, where)),
    );

  const close = (): Promise<void> => closePools([readers, control]);

  async function identify(): Promise<ReturnType<typeof readVersion>> {
    const row = await firstRow<{ version: string }>(await take(readers), "SELECT VERSION() AS version");
    const version = readVersion(row!.version);
    if (version.release < (version.isMariadb ? 100_300 : 50_708)) throw serverTooOld(version.description);
    return version;
  }

  const { isMariadb, release, description } = await identify().catch(
    async (error: unknown) => (await close(), Promise.reject(error)),
  );
  const timeLimit = isMariadb
    ? `max_statement_time = ${SERVER_LIMIT_SECONDS}`
    : `max_execution_time = ${SERVER_LIMIT_SECONDS * 1000}`;
  /** When each connection that has its settings last answered a short statement. */
  const checkedAtMs = new WeakMap<PoolConnection, number>();

  return {
    dialect: attachedDialect(isMariadb, release),
    description,
    async connect() {
      const connection = await take(readers);
      const lastMs = checkedAtMs.get(connection.native);
      if (lastMs !== undefined && Date.now() - lastMs < CHECK_MS) return connection;
      try {
        for (const statement of lastMs === undefined ? [`SET SESSION ${timeLimit}, ${SETTINGS}`, READ_ONLY] : ["DO 1"])
          await connection.runBriefly(statement);
      } catch (error) {
        connection.release(false);
        throw error;
      }
      checkedAtMs.set(connection.native, Date.now());
      return connection;
    },
    exclusively: (work) => work(),
    own: async () => {},
    shrink: async () => {},
    close,
  };
}
