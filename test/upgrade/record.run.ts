// Records what this checkout stores, for later ones to open. At a release, run it as it is and with MYSQLD set:
// npx vitest run --config test/upgrade/vitest.config.js
import { execFileSync } from "node:child_process";
import { expect, it, onTestFinished } from "vitest";
import { createClient } from "@/server/api/client";
import { httpService } from "../features/lookups/http-service";
import { startFtp } from "../features/sources/servers";
import { lines, timeOf } from "../support/csv";
import { createInstallation } from "../support/installation";
import { eventually } from "../support/programs";
import { runSql } from "../support/servers";
import { describeSetups } from "../support/stores";
import { startWebServer } from "../support/web-server";
import { pack } from "./archive";
import { ports, relay } from "./relay";

const release = execFileSync("git", ["rev-parse", "--short=7", "HEAD"], { encoding: "utf8" }).trim();

describeSetups("a release", ({ servers }) => {
  it("is recorded", async () => {
    const installation = await createInstallation({ mysqlUrl: servers.mysqlUrl }, { MILLRACE_CHUNK_BYTES: "500" });
    onTestFinished(() => installation.remove());
    const server = await startWebServer(installation);
    await server.join(server.setupUrl, "admin@example.com");
    const [{ token }] = await installation.json("token", "create", "--role", "admin", "--days", "never");
    const api = createClient((path, init) =>
      server.request(path, { ...init, headers: { ...init.headers, authorization: `Bearer ${token}` } }),
    );
    const load = async (dataset, body, options = {}) =>
      (await api("POST /datasets/:dataset/imports", { dataset, file: "a.csv", wait: true, ...options }, { body }))
        .imports[0].id;

    const rules = [{ column: "price", rejectIf: { below: 0 }, reason: "negative" }];
    await api("POST /datasets", {
      definition: { name: "orders", time: "at", zone: "Asia/Shanghai", key: ["id"], rules },
    });
    const header = "id,at,price,note\n";
    const first = await load(
      "orders",
      `${header}1,2026-01-31 23:30,5.50,茶\n2,2026-02-01 00:30,7.00,rice\n3,2026-03-05 10:00,-1.00,refund\n`,
    );
    const replacing = await load(
      "orders",
      `${header}2,2026-03-01 09:00,8.25,more rice\n4,2026-03-02 09:00,1.00,salt\n`,
    );
    await api("POST /datasets/:dataset/views", { dataset: "orders", name: "Dear", search: "where=price:>6" });

    const swappedOut = await load("notes", "who,n\nann,1\nbob,2\n");
    const swapping = await load("notes", "who,n\neve,3\n", { replaces: swappedOut });

    const service = await httpService(() => ({ city: "Oslo" }));
    const from = {
      type: "http",
      url: await relay(service.url, ports.lookup),
      headers: { authorization: "Bearer lookup-secret" },
    };
    await api("POST /datasets", {
      definition: { name: "visits", lookups: [{ match: "ip", add: { city: "city" }, from }] },
    });
    const drop = await startFtp("ftp");
    drop.put("monday.csv", "ip,n\na,1\n");
    drop.put("monday.CTL");
    const url = await relay(drop.access.url, ports.ftp);
    const source = { name: "partner", dataset: "visits", marker: ".CTL", schedule: "0 3 1 1 *", url };
    await installation.json("source", "apply", installation.file("source.json", JSON.stringify(source)));
    await installation.json("source", "poll", "partner");
    const webhook = { name: "ops", url: "http://127.0.0.1:9/hook?token=hook-secret", events: ["source.late"] };
    await installation.json("webhook", "apply", installation.file("webhook.json", JSON.stringify(webhook)));

    const columns = [{ name: "mac", expression: "upper(mac)" }];
    const offline = { when: "kb = 0", reason: "offline", expected: true };
    await api("POST /datasets", { definition: { name: "devices", columns, rules: [offline] } });
    const devices = await load("devices", "mac,kb\naa:01,5\naa:02,0\n");
    const log = "2026-03-01 10:00:00 INFO up\n2026-03-01 10:00:01 ERROR down\n\tat Main.run\n";
    await load("app", log, { file: "app.log", format: "log" });
    const trades = "sku,qty\ntea,1\n";
    if (servers.mysqlUrl) {
      await runSql(installation.env.DATABASE_URL, "CREATE TABLE trade (sku VARCHAR(9) PRIMARY KEY, qty INT)");
      await installation.json("attach", "trades", "--table", "trade", "--writable");
      await load("trades", trades);
    }

    const meters = (count, value) => `id,at,v\n${lines(count, (i) => `m${i},${timeOf(i, 2000)},${value}`)}`;
    await load("meters", meters(100, "old"), { key: ["id"] });
    const unfinished = await load("meters", meters(8000, "new"), { wait: false });
    await eventually("a chunk", async () => (await api("GET /imports/:id", { id: unfinished })).progress?.rows > 0);
    expect(await api("GET /imports/:id", { id: unfinished })).toMatchObject({ state: "running" });
    server.child.kill("SIGKILL");
    await server.child.ended;

    const imports = { first, replacing, swappedOut, swapping, devices, unfinished };
    const ftpPassword = decodeURIComponent(new URL(url).password);
    await pack(release, installation, { imports, log, trades, token, ftpPassword });
  });
});
