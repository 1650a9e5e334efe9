// Opens what each release stored (see record.run.ts), and goes on working with it.
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { httpService } from "../features/lookups/http-service";
import { hasFtp, startFtp } from "../features/sources/servers";
import { counts } from "../support/csv";
import { createInstallation } from "../support/installation";
import { describeSetups, openMillrace } from "../support/stores";
import { password, startWebServer } from "../support/web-server";
import { releases, unpack } from "./archive";
import { ports, relay } from "./relay";

async function restore(release, { mysqlUrl }) {
  const installation = await createInstallation({ mysqlUrl });
  return { installation, facts: await unpack(release, installation) };
}

const rowsOf = async ({ api }, dataset, more = {}) =>
  (await api("GET /datasets/:dataset/rows", { dataset, order: "asc", from: "2026", ...more })).rows;

describeSetups("data of an earlier release", ({ servers }) => {
  describe.each(releases)("%s", (release) => {
    describe("with its rows", () => {
      let millrace, imports, facts;
      beforeAll(async () => {
        const restored = await restore(release, servers);
        ({ facts } = restored);
        ({ imports } = facts);
        millrace = await openMillrace(restored.installation);
      });
      afterAll(async () => {
        await millrace.services.close();
        await millrace.installation.remove();
      });
      const notes = async () => (await rowsOf(millrace, "orders")).map((row) => row.note);

      it("shows the rows, in pages and in SQL, and the saved views", async () => {
        expect(await rowsOf(millrace, "orders")).toMatchObject([
          { id: "1", at: expect.stringMatching(/^2026-01-31T23:30.*\+08:00$/), price: "5.50", note: "茶" },
          { id: "2", price: "8.25", note: "more rice", _import: imports.replacing },
          { id: "4", price: "1.00", note: "salt" },
        ]);
        expect(await millrace.query("SELECT note FROM orders ORDER BY id")).toEqual(
          ["茶", "more rice", "salt"].map((note) => ({ note })),
        );
        expect((await millrace.api("GET /datasets/:dataset/views", { dataset: "orders" })).views).toMatchObject([
          { name: "Dear", search: "where=price:>6" },
        ]);
      });

      it("knows which import builds on which, and restores replaced rows", async () => {
        await expect(millrace.api("POST /imports/:id/undo", { id: imports.first })).rejects.toThrow(
          new RegExp(`import ${imports.replacing}\\b`, "i"),
        );
        await millrace.api("POST /imports/:id/undo", { id: imports.replacing });
        expect(await notes()).toEqual(["茶", "rice"]);
      });

      it("matches new records to the stored keys", async () => {
        const loaded = await millrace.load("orders", "id,at,price,note\n1,2026-04-01 08:00,6.00,green tea\n");
        expect(loaded.counts).toEqual(counts({ read: 1, updated: 1 }));
        expect(await notes()).toEqual(["rice", "green tea"]);
      });

      it("replays the stored rejects", async () => {
        const { rejects } = await millrace.api("GET /imports/:id/rejects", { id: imports.first });
        expect(rejects).toMatchObject([{ row: 4, reason: "negative" }]);
        const definition = await millrace.api("GET /datasets/:dataset", { dataset: "orders" });
        await millrace.api("POST /datasets", { definition: { ...definition, rules: [] } });
        const { id } = await millrace.api("POST /imports/:id/replay", { id: imports.first });
        await millrace.api("GET /imports/:id", { id, waitMs: 30_000 });
        expect(await notes()).toEqual(["rice", "refund", "green tea"]);
      });

      it("skips a file that it has, and undoes a swap", async () => {
        expect(await millrace.load("notes", "who,n\neve,3\n")).toMatchObject({ state: "skipped" });
        await millrace.api("POST /imports/:id/undo", { id: imports.swapping });
        expect((await rowsOf(millrace, "notes", { from: undefined })).map((row) => row.who)).toEqual(["ann", "bob"]);
      });

      // The first release had none of these.
      describe.skipIf(release === "716a443")("and later features", () => {
        it("keeps computed columns and the cells of expected rejects", async () => {
          await millrace.load("devices", "mac,kb\naa:03,7\n");
          expect(await millrace.query("SELECT mac FROM devices ORDER BY mac")).toEqual([
            { mac: "AA:01" },
            { mac: "AA:03" },
          ]);
          const { rejects } = await millrace.api("GET /imports/:id/rejects", { id: imports.devices });
          expect(rejects).toMatchObject([{ reason: "offline", cells: { kb: "0" } }]);
        });

        it("takes only what is new from a log that has grown", async () => {
          const grown = `${facts.log}2026-03-01 10:00:02 INFO back\n`;
          await millrace.load("app", grown, { file: "app.log", format: "log" });
          expect((await rowsOf(millrace, "app")).map((row) => row.level)).toEqual(["INFO", "ERROR", "INFO"]);
        });

        it.skipIf(!servers.mysqlUrl)("knows what it loaded into an attached table", async () => {
          expect(await millrace.load("trades", facts.trades)).toMatchObject({ state: "skipped" });
          const loaded = await millrace.load("trades", "sku,qty\ntea,2\nrice,3\n");
          expect(loaded.counts).toEqual(counts({ read: 2, inserted: 1, rejected: 1 }));
        });
      });

      it("hides the import that was cut short, and then finishes it", async () => {
        expect(await millrace.query("SELECT DISTINCT v FROM meters")).toEqual([{ v: "old" }]);
        expect(await millrace.api("GET /imports/:id", { id: imports.unfinished, waitMs: 30_000 })).toMatchObject({
          state: "done",
          counts: counts({ read: 8000, inserted: 7900, updated: 100 }),
        });
        const [stored] = await millrace.query(
          "SELECT COUNT(*) AS n, COUNT(DISTINCT id) AS ids, MAX(v) AS v FROM meters",
        );
        expect([Number(stored.n), Number(stored.ids), stored.v]).toEqual([8000, 8000, "new"]);
      });
    });

    it.skipIf(!hasFtp)("keeps its accounts, tokens, sources and secrets", async () => {
      const { installation, facts } = await restore(release, servers);
      onTestFinished(() => installation.remove());
      const service = await httpService((_, __, { headers }) => ({ city: headers.authorization }));
      const drop = await startFtp("ftp");
      drop.config("passwords", `${facts.ftpPassword}\n`);
      drop.put("tuesday.csv", "ip,n\nb,2\n");
      drop.put("tuesday.CTL");
      await relay(service.url, ports.lookup);
      await relay(drop.access.url, ports.ftp);

      const server = await startWebServer(installation);
      const signIn = await server.request("/api/auth/sign-in", { json: { email: "admin@example.com", password } });
      expect(signIn.status).toBe(200);
      expect(await installation.json("source", "poll", "partner")).toMatchObject([{ state: "done" }]);
      const headers = { authorization: `Bearer ${facts.token}` };
      const page = await (await server.request("/api/datasets/visits/rows?order=asc", { headers })).json();
      expect(page.rows.map((row) => row.city)).toEqual(["Oslo", "Bearer lookup-secret"]);
      const { webhooks } = await (await server.request("/api/webhooks", { headers })).json();
      expect(webhooks).toMatchObject([{ name: "ops", events: ["source.late"] }]);
    });
  });
});
