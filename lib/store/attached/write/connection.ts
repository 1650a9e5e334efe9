import { sql } from "kysely";
import { mysqlAddress } from "../../dialects/mysql/address";
import { MysqlConnection, type Server } from "../../dialects/mysql/connection";
import { mysqlDialect } from "../../dialects/mysql/dialect";
import { closePools, createPool, takeConnection } from "../../dialects/mysql/pools";
import { Session } from "../../store";
import { explainServerError } from "../errors";
import { readOnly, transactionTooLarge } from "./errors";

/** The server drops a connection that is silent for this long, so that a frozen worker's locks do not outlast it. */
const SILENCE_SECONDS = 15;
const PING_MS = 2000;
/** A packet holds a few bytes besides its statement. */
const PACKET_OVERHEAD_BYTES = 16;
const TOO_LARGE = [1197, 3100];
const READ_ONLY = [1290, 1792, 1836];

const SETTINGS = `sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO', lc_messages = 'en_US', autocommit = 1,
  unique_checks = 1, foreign_key_checks = 1, sql_safe_updates = 0, sql_big_selects = 1,
  sql_select_limit = 18446744073709551615, group_concat_max_len = ${1 << 20}, lock_wait_timeout = 5,
  max_heap_table_size = ${128 << 20},
  innodb_lock_wait_timeout = 30, wait_timeout = ${SILENCE_SECONDS}, net_read_timeout = ${SILENCE_SECONDS}`;

export interface ServerFacts {
  isMariadb: boolean;
  database: string;
  /** As in `'loader'@'%'`. */
  account: string;
  /** Of the connection's clock, east of UTC. */
  offsetSeconds: number;
  /** The time on that clock when it connected. */
  now: string;
}

/** A connection that may write to somebody else's server. Closing it rolls back whatever is not committed. */
export interface WriteConnection extends ServerFacts {
  session: Session;
  mysql: MysqlConnection;
  /** From now on the signal no longer ends it. */
  ignoreSignal(): void;
  close(): void;
}

function zoneOf(offsetSeconds: number): string {
  const minutes = Math.abs(offsetSeconds) / 60;
  return `${offsetSeconds < 0 ? "-" : "+"}${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
}

export async function openWriteConnection(url: URL, signal: AbortSignal): Promise<WriteConnection> {
  signal.throwIfAborted();
  const address = mysqlAddress(url);
  const where = `${address.host}:${address.port}`;
  // The second connection is only ever opened to stop the first.
  const pool = createPool({ ...address, connectionLimit: 2, idleTimeout: 60_000 });
  const server: Server = {
    localInfile: false,
    explain(error) {
      if (signal.aborted && listens) return signal.reason;
      const { errno = 0 } = error as { errno?: number };
      if (READ_ONLY.includes(errno)) return readOnly(where, error);
      return TOO_LARGE.includes(errno) ? transactionTooLarge(error) : explainServerError(error, where);
    },
    // Ending the whole connection leaves the rollback to the server, and cannot be lost between two statements.
    killQuery: (threadId) => new Promise((resolve) => pool.query(`KILL ${threadId}`, () => resolve())),
  };
  let listens = true;
  const native = await takeConnection(pool).catch((error: unknown) => {
    void closePools([pool]);
    throw server.explain(error);
  });
  let killed = Promise.resolve();
  const kill = (): void => void (killed = server.killQuery(native.threadId));
  signal.addEventListener("abort", kill);
  let mysql = new MysqlConnection(native, server);
  const pings = setInterval(() => mysql.pingIfIdle(PING_MS), PING_MS).unref();
  function ignoreSignal(): void {
    signal.removeEventListener("abort", kill);
    listens = false;
  }
  function close(): void {
    signal.removeEventListener("abort", kill);
    clearInterval(pings);
    native.destroy();
    void killed.then(() => closePools([pool]));
  }

  try {
    const [found] = await new Session(mysql, mysqlDialect(false), signal).rows(
      sql<Record<string, string>>`SELECT VERSION() AS version, @@local_infile AS localInfile, NOW(6) AS now,
        @@max_allowed_packet AS packet, CURRENT_USER() AS account, TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), NOW()) AS minutes`,
    );
    const { version, localInfile, now, packet, account, minutes } = found!;
    const [isMariadb, offsetSeconds] = [/mariadb/i.test(version!), Number(minutes) * 60];
    server.localInfile = Number(localInfile) === 1;
    mysql = new MysqlConnection(native, server, Number(packet) - PACKET_OVERHEAD_BYTES);
    // With the server's own present offset, defaults and triggers see the usual time, and no TIMESTAMP is ambiguous.
    const noTimeLimit = isMariadb ? "max_statement_time = 0" : "max_execution_time = 0";
    await mysql.run(`SET SESSION ${SETTINGS}, ${noTimeLimit}, time_zone = '${zoneOf(offsetSeconds)}'`);
    await mysql.run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
    return {
      session: new Session(mysql, mysqlDialect(isMariadb)),
      mysql,
      isMariadb,
      database: address.database,
      account: `'${account!.replace(/@([^@]*)$/, "'@'$1")}'`,
      offsetSeconds,
      now: now!,
      ignoreSignal,
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}
