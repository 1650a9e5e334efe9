import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { runSql } from "./servers";

const entry = path.resolve("bin/millrace.cjs");

export type Installation = Awaited<ReturnType<typeof createInstallation>>;
type Command = ChildProcess & { ended: Promise<{ status: number | null; stdout: string; stderr: string }> };
type Arguments = Array<string | number>;

/** An empty installation, driven through real processes. `servers` has `mysqlUrl` and `redisUrl`, either or neither. */
export async function createInstallation(servers: { mysqlUrl?: string; redisUrl?: string } = {}, settings = {}) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "millrace-test-"));
  // MariaDB opens databases named test_… to every account.
  const database = `suite_${randomUUID().slice(0, 8)}`;
  if (servers.mysqlUrl) await runSql(servers.mysqlUrl, `CREATE DATABASE ${database}`);
  const env = {
    MILLRACE_DATA: path.join(home, "data"),
    DATABASE_URL: servers.mysqlUrl ? `${servers.mysqlUrl}/${database}` : "",
    REDIS_URL: servers.redisUrl ?? "",
    ...settings,
  };
  const children = new Set<Command>();

  /** Starts a command. `ended` gives its status and output. */
  function launch(args: Arguments, moreEnv = {}): Command {
    const child = spawn(process.execPath, [entry, ...args.map(String)], {
      cwd: home,
      env: { ...process.env, ...env, ...moreEnv },
    });
    const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
      ([[status], stdout, stderr]) => {
        children.delete(command);
        return { status, stdout, stderr };
      },
    );
    const command: Command = Object.assign(child, { ended });
    children.add(command);
    return command;
  }

  const run = (...args: Arguments) => launch(args).ended;

  return {
    home,
    env,
    launch,
    run,
    /** The values that a command prints with --json. */
    async json(...args: Arguments) {
      const { stdout, stderr } = await run(...args, "--json");
      if (!stdout && stderr) throw new Error(stderr);
      return stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    },
    file(name: string, content: string | Uint8Array) {
      const file = path.join(fs.mkdtempSync(path.join(home, "input-")), name);
      fs.writeFileSync(file, content);
      return file;
    },
    async remove() {
      await Promise.all([...children].map((child) => (child.kill("SIGKILL"), child.ended)));
      if (servers.mysqlUrl) await runSql(servers.mysqlUrl, `DROP DATABASE ${database}`);
      fs.rmSync(home, { recursive: true, force: true });
    },
  };
}
