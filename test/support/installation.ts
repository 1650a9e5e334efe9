import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { runSql } from "./servers";

const entry = path.resolve("bin/millrace.cjs");

/** An empty installation, driven through real processes. `servers` has `mysqlUrl` and `redisUrl`, either or neither. */
export async function createInstallation(servers = {}, settings = {}) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "millrace-test-"));
  const database = `test_${randomUUID().slice(0, 8)}`;
  if (servers.mysqlUrl) await runSql(servers.mysqlUrl, `CREATE DATABASE ${database}`);
  const env = {
    MILLRACE_DATA: path.join(home, "data"),
    DATABASE_URL: servers.mysqlUrl ? `${servers.mysqlUrl}/${database}` : "",
    REDIS_URL: servers.redisUrl ?? "",
    ...settings,
  };
  const children = new Set();

  /** Starts a command. `ended` gives its status and output. */
  function launch(args, moreEnv = {}) {
    const child = spawn(process.execPath, [entry, ...args.map(String)], {
      cwd: home,
      env: { ...process.env, ...env, ...moreEnv },
    });
    children.add(child);
    child.ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
      ([[status], stdout, stderr]) => {
        children.delete(child);
        return { status, stdout, stderr };
      },
    );
    return child;
  }

  const run = (...args) => launch(args).ended;

  return {
    home,
    env,
    launch,
    run,
    /** The values that a command prints with --json. */
    async json(...args) {
      const { stdout, stderr } = await run(...args, "--json");
      if (!stdout && stderr) throw new Error(stderr);
      return stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    },
    file(name, content) {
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
