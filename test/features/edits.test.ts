import { expect, it } from "vitest";
import { describeStores } from "../support/stores";
import { addSource } from "./sources/polling";
import { Drop } from "./sources/servers";

const outcomes = async (calls: Promise<unknown>[]) =>
  (await Promise.allSettled(calls)).map((call) => (call.status === "fulfilled" ? "saved" : call.reason.code)).sort();

describeStores("what the settings screens rely on", (m) => {
  it.each([
    ["sources", { dataset: "edited", url: "ftp://127.0.0.1:1/drop" }],
    ["webhooks", { url: "http://127.0.0.1:1/hook" }],
  ])("lets one of two edits of %s through, and none after a delete", async (kind, settings) => {
    const save = (edit) => m.api(`POST /${kind}`, { definition: { name: "one", ...settings }, ...edit });
    const versionNow = async () =>
      (await m.api(`GET /${kind}`))[kind].find(({ name }) => name === "one").status.version;
    expect(await outcomes([save({ onlyIfNew: true }), save({ onlyIfNew: true })])).toEqual(["ALREADY_EXISTS", "saved"]);
    const version = await versionNow();
    expect(await outcomes([save({ version }), save({ version })])).toEqual(["DEFINITION_CHANGED", "saved"]);
    expect(await outcomes([save({}), save({})])).toEqual(["saved", "saved"]);
    const last = await versionNow();
    await m.api(`DELETE /${kind}/:name`, { name: "one" });
    expect(await outcomes([save({ version: last })])).toEqual(["DEFINITION_CHANGED"]);
  });

  it("refuses a source's URL that holds another", async () => {
    const definition = { name: "twice", dataset: "twice", url: "ftp://wh@ftp://127.0.0.1:1" };
    await expect(m.api("POST /sources", { definition })).rejects.toMatchObject({
      fields: [{ path: ["definition", "url"] }],
    });
  });

  it("lists a marker until its file comes", async () => {
    const drop = new Drop();
    const source = await addSource(m, drop, { marker: ".CTL" });
    drop.put("a.CTL", "");
    await source.poll();
    expect([await source.inbox(), (await source.status()).waiting]).toEqual([{ "a.CTL": "loneMarker" }, 0]);
    drop.put("a.csv", "n\n1\n");
    await source.poll();
    expect([await source.inbox(), drop.names("Handled")]).toEqual([{}, ["a.CTL", "a.csv"]]);
  });

  it("stops showing a source's failed file once that is dismissed", async () => {
    const drop = new Drop();
    const source = await addSource(m, drop);
    drop.put("a.csv", "\0\x01\x02\0");
    await source.poll();
    const [{ importId }] = (await source.status()).failedFiles;
    await m.api("POST /jobs/:id/dismiss", { id: importId });
    expect((await source.status()).failedFiles).toEqual([]);
  });

  it("ends a source's notices of a failed delivery as soon as it is fixed", async ({ skip }) => {
    skip(m.store !== "mysql");
    const drop = new Drop();
    const table = `own_${m.newName()}`;
    await m.services.catalog.$executeRawUnsafe(`CREATE TABLE ${table} (n INT PRIMARY KEY)`);
    await m.services.catalog.$executeRawUnsafe(`INSERT INTO ${table} VALUES (1)`);
    const source = await addSource(m, drop, {}, { afterImport: `INSERT INTO ${table} SELECT 1 WHERE :import > 0` });
    const notices = async () => [
      (await source.status()).error?.code,
      (await m.api("GET /sources/:source/inbox", { source: source.name })).files[0].problem?.code,
      (await m.api("GET /after-import")).holds[0]?.error.code,
    ];
    drop.put("a.csv", "n\n1\n");
    await source.poll();
    expect(await notices()).toEqual(Array(3).fill("AFTER_IMPORT_FAILED"));
    await m.services.catalog.$executeRawUnsafe(`DELETE FROM ${table}`);
    const { id } = await m.api("POST /datasets/:dataset/after-import/retry", { dataset: source.name });
    await m.api("GET /jobs/:id", { id, waitMs: 30_000 });
    expect(await notices()).toEqual(Array(3).fill(undefined));
    expect((await source.status()).health).toBe("ok");
  });

  it("withdraws an invitation with its link, and finds that in the audit log in any letter case", async () => {
    const email = "guest@example.com";
    const secret = (await m.api("POST /people", { email, role: "operator" })).path.split("/").at(-1);
    await m.api("DELETE /people/:email", { email });
    await expect(m.api("GET /links/:secret", { secret })).rejects.toMatchObject({ code: "LINK_NOT_VALID" });
    const found = async (search) => (await m.api("GET /audit", { search })).entries.map(({ action }) => action);
    expect(await found("GUEST@")).toEqual(["person.withdraw", "person.invite"]);
    expect(await found("Operator")).toEqual(["person.invite"]);

    await m.api("POST /people", { email, role: "viewer" });
    const { id: userId } = await m.services.catalog.user.findUnique({ where: { email } });
    await m.services.catalog.account.create({
      data: { id: userId, userId, accountId: userId, providerId: "credential", password: "" },
    });
    await expect(m.api("DELETE /people/:email", { email })).rejects.toMatchObject({ code: "ALREADY_JOINED" });
  });

  it("renames a column that is only declared, in expressions and rules too", async () => {
    const name = m.newName();
    await m.load(name, "n\n1\n");
    const apply = (first) => {
      const columns = [first, { name: "more", expression: "twice + 1" }];
      const rules = [{ column: "twice", rejectIf: { above: 9 }, reason: "big" }];
      return m.api("POST /datasets", { definition: { name, columns, rules } });
    };
    await apply({ name: "twice", expression: "n * 2" });
    expect(await apply({ name: "double", was: "twice", expression: "n * 2" })).toMatchObject({
      columns: [{ name: "n" }, { name: "double" }, { expression: '"double" + 1' }],
      rules: [{ column: "double" }],
    });
    await expect(apply({ name: "twice", was: "never" })).rejects.toThrow(/never/);
  });

  it("marks a lookup pass from before the last edit, and forgets a dropped dataset's", async () => {
    const [dataset, origin] = [m.newName(), m.newName()];
    await m.load(origin, "n,word\n1,one\n");
    await m.load(dataset, "n\n1\n");
    const lookups = [{ match: "n", add: { word: "word" }, from: { type: "dataset", name: origin, key: "n" } }];
    const apply = () => m.api("POST /datasets", { definition: { name: dataset, lookups } });
    const ended = async (job) => m.api("GET /jobs/:id", { id: (await job).id, waitMs: 30_000 });
    const pass = () => m.api("GET /datasets/:dataset/enrich", { dataset });
    await apply();
    await ended(m.api("POST /datasets/:dataset/enrich", { dataset }));
    expect(await pass()).toMatchObject({ job: { state: "done" }, outdated: false });
    await apply();
    expect(await pass()).toMatchObject({ outdated: true });
    await ended(m.api("DELETE /datasets/:dataset", { dataset, yes: true }));
    await apply();
    expect(await pass()).toMatchObject({ job: null });
  });
});
