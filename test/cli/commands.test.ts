import fs from "node:fs";
import path from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { counts } from "../support/csv";
import { createInstallation } from "../support/installation";
import { freePort } from "../support/programs";
import { runSql } from "../support/servers";
import { describeSetups, servers } from "../support/stores";

async function install(...args) {
  const installation = await createInstallation(...args);
  onTestFinished(() => installation.remove());
  return installation;
}

describeSetups("commands", (setup) => {
  it("started together all get their work done", async () => {
    const m = await install(setup.servers);
    const results = await Promise.all(
      [1, 2, 3].map((n) => m.json("import", m.file("in.csv", `name,n\nx,${n}\n`), "--into", "d")),
    );
    expect(results.flat().map(({ state }) => state)).toEqual(["done", "done", "done"]);
    expect(await m.json("dataset", "list")).toMatchObject([{ name: "d", rows: 3 }]);
  });
});

it("reads standard input, goes on past a bad file, and tells failure by its status", async () => {
  const m = await install();
  const child = m.launch(["import", "missing.csv", m.file("empty.csv", ""), "-", "--into", "d", "--json"]);
  child.stdin.end("name,n\nx,1\n");
  const { status, stdout } = await child.ended;
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { error: { code: "FILE_UNREADABLE" } },
    { state: "failed", error: { message: expect.stringContaining("empty") } },
    { state: "done", counts: counts({ read: 1, inserted: 1 }) },
  ]);
  expect(status).toBe(1);
  for (const wrong of [["import"], ["imports", "show", "x"], ["dataset", "drop", "d"], ["nonsense"]])
    expect((await m.run(...wrong)).status).toBe(2);
});

describe("a wrong set-up gives one clear line", () => {
  async function refusal(m, env) {
    const { status, stderr } = await m.launch(["dataset", "list"], env).ended;
    expect([status, stderr.trim().split("\n").length]).toEqual([1, 1]);
    expect(stderr).not.toContain("hunter2");
    return stderr;
  }

  it("for a URL that is none, or a server that is down", async () => {
    const [m, port] = [await install(), await freePort()];
    expect(await refusal(m, { DATABASE_URL: "postgres://a:hunter2@127.0.0.1/b" })).toContain("mysql://");
    expect(await refusal(m, { DATABASE_URL: `mysql://a:hunter2@127.0.0.1:${port}/b` })).toContain("DATABASE_URL");
    expect(await refusal(m, { REDIS_URL: `redis://:hunter2@127.0.0.1:${port}` })).toContain("REDIS_URL");
  });

  it("for a log level that is none", async () => {
    expect(await refusal(await install(), { LOG_LEVEL: "verbose" })).toContain("LOG_LEVEL");
  });

  it.skipIf(!servers)("for another folder, another Redis or a newer format", async () => {
    const m = await install(servers);
    await m.run("dataset", "list");
    const moved = { MILLRACE_DATA: fs.mkdtempSync(path.join(m.home, "other-")), REDIS_URL: "" };
    expect(await refusal(m, { MILLRACE_DATA: moved.MILLRACE_DATA })).toContain("millrace adopt");
    expect(await refusal(m, { REDIS_URL: "" })).toContain("millrace adopt");
    expect(await refusal(m, { DATABASE_URL: `${servers.mysqlUrl}/absent` })).toContain("absent");
    for (const command of [["adopt"], ["dataset", "list"]])
      expect((await m.launch(command, moved).ended).status).toBe(0);

    await runSql(m.env.DATABASE_URL, "UPDATE millrace_meta SET value = '999' WHERE name = 'format'");
    expect(await refusal(m, moved)).toContain("newer version");
  });
});
