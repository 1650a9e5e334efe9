import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { mediaTypesOf } from "@/lib/runtime/use-case";
import { table } from "@/server/api/routes";
import { describeStores } from "../support/stores";

async function startReceiver() {
  const server = createServer((_, response) => response.end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

describeStores("the OpenAPI description", (m) => {
  it("keeps the names that generated clients use", async () => {
    const { schemas } = (await m.api("GET /openapi.json")).components;
    const names = `Notice Failure Refusal Health Readiness Job Import StartedImports ImportList Reject RejectList
      RejectPage RowPage Definition AppliedDefinition DatasetList`.split(/\s+/);
    expect(Object.keys(schemas)).toEqual(expect.arrayContaining(names));
  });

  it("fits real replies, and leaves none of their fields out", async () => {
    const served = JSON.stringify(await m.api("GET /openapi.json"));
    const { paths, components } = JSON.parse(served.replaceAll("#/components/schemas/", "#/$defs/"));
    const published = ({ content }) =>
      z.fromJSONSchema({ ...content["application/json"].schema, $defs: components.schemas });
    const called = new Set();

    async function call(route, input = {}, options = {}) {
      const reply = await m.api(route, input, options);
      const [method, path] = route.replace(/:(\w+)/g, "{$1}").split(" ");
      const schema = published(paths[path][method.toLowerCase()].responses[200]);
      expect(schema.safeParse(reply).error, route).toBeUndefined();
      expect(schema.safeParse({}).success, route).toBe(false);
      called.add(route);
      // Parsing drops the fields that a schema does not know.
      expect(table[route].output.parse(reply), route).toEqual(reply);
      return reply;
    }
    const dataset = m.newName();
    const load = async (body) =>
      (await call("POST /datasets/:dataset/imports", { dataset, wait: true }, { body })).imports[0];
    const ended = ({ id }) => call("GET /imports/:id", { id, waitMs: 30_000 });

    await call("GET /health");
    await call("GET /ready");
    const rules = [{ column: "n", rejectIf: { above: 5 }, reason: "too many" }];
    await call("POST /datasets", { definition: { name: dataset, time: "at", key: ["n"], rules } });
    const header = "at,n,price,paid,note\n";
    const text = `${header}2026-03-01 09:05,1,1.50,true,\n2026-03-02 10:00,2,2.00,false,tea\n2026-03-03 10:00,9,1,true,a\n`;
    const [done, skipped, failed] = [await load(text), await load(text), await load("\0\x01\0")];
    expect([done.state, skipped.sameAs, failed.state]).toEqual(["done", done.id, "failed"]);
    await call("GET /datasets");
    await call("GET /datasets/:dataset", { dataset });
    await call("GET /imports");
    const { rows } = await call("GET /datasets/:dataset/rows", { dataset });
    expect(rows).toHaveLength(2);
    expect((await call("GET /imports/:id/rejects", { id: done.id })).rejects).toHaveLength(1);
    expect((await call("GET /datasets/:dataset/rejects", { dataset })).rejects).toHaveLength(1);

    const person = await call("POST /people", { email: "someone@example.com", role: "viewer" });
    await call("PATCH /people/:email", { email: "someone@example.com", role: "operator" });
    const token = await call("POST /tokens", { role: "viewer" });
    const view = await call("POST /datasets/:dataset/views", { dataset, name: "tea", search: "where=tea" });
    mkdirSync(`${m.installation.home}/inbox/Unhandled`, { recursive: true });
    const source = { name: "inbox", dataset, url: pathToFileURL(`${m.installation.home}/inbox`).href };
    await call("POST /sources/test", { definition: source });
    await call("POST /sources", { definition: source });
    const { poll } = await call("POST /sources/:source/polls", { source: "inbox" });
    await call("GET /jobs/:id", { id: poll.id, waitMs: 30_000 });
    await call("POST /webhooks", { definition: { name: "chat", url: await startReceiver() } });
    await call("POST /sql", { statement: `SELECT * FROM ${dataset}` });
    await call("POST /datasets/:dataset/trial", { dataset });

    await call("GET /datasets/:dataset/neighbours", { dataset, import: done.id, row: rows[0]._row, time: rows[0].at });

    const known = { dataset, id: done.id, column: "note", time: "2026-03-02" };
    const values = { ...known, source: "inbox", secret: person.path.split("/").at(-1) };
    for (const [route, { input, output }] of Object.entries(table)) {
      if (!route.startsWith("GET") || called.has(route) || mediaTypesOf(output) || route.endsWith(".json")) continue;
      const needed = Object.keys(input.shape).filter((name) => !input.shape[name].safeParse(undefined).success);
      await call(route, Object.fromEntries(needed.map((name) => [name, values[name]])));
    }
    await call("DELETE /webhooks/:webhook", { webhook: "chat" });
    await call("DELETE /sources/:source", { source: "inbox" });
    expect(await m.api("DELETE /datasets/:dataset/views/:id", { dataset, id: view.id })).toEqual({});
    await call("DELETE /people/:email", { email: "someone@example.com" });
    await call("DELETE /tokens/:id", { id: token.id });

    expect((await call("GET /datasets/:dataset/rejects/values", { dataset })).values).toHaveLength(1);
    const [{ row }] = (await call("GET /imports/:id/rejects", { id: done.id })).rejects;
    await ended(await call("POST /imports/:id/rejects/correct", { id: done.id, row, cells: { n: "77" } }));
    await call("POST /imports/:id/rejects/dismiss", { id: done.id, rows: [row + 1] });
    await ended(await call("POST /imports/:id/replay", { id: done.id }));
    await ended((await call("POST /datasets/:dataset/rejects/replay", { dataset })).imports[0]);
    const fixed = { body: `${header}2026-03-03 10:00,3,1,true,a\n` };
    const [replay] = (await call("POST /datasets/:dataset/rejects/sheet", { dataset, import: done.id }, fixed)).imports;
    await call("POST /imports/:id/undo", { id: (await ended(replay)).id });
    await call("POST /imports/:id/retry", { id: failed.id });
    await call("POST /imports/:id/cancel", { id: failed.id });
    const drop = await call("DELETE /datasets/:dataset", { dataset, yes: true });
    await call("GET /jobs/:id", { id: drop.id, waitMs: 30_000 });

    const refused = await m.services.api.handle(new Request("http://localhost/api/imports"));
    expect(published(components.responses.Failure).safeParse(await refused.json()).error).toBeUndefined();
  });
});
