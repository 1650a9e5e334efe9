import { hash, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { removeOldFiles } from "@/jobs/housekeeping";
import { RETRY_MS } from "@/lib/features/imports/leftovers";
import { transferFile } from "@/lib/features/imports/spool/transfer-file";
import { lines } from "../../support/csv";
import { eventually } from "../../support/programs";
import { describeStores } from "../../support/stores";

describeStores("an import's file", (m) => {
  afterEach(() => vi.useRealTimers());
  const ROWS = 68_000;

  /** Hands a large file over, lets its owner do something to it, and only then runs the import. */
  async function importHandedOver(change) {
    const file = m.installation.file("large.csv", `n,text\n${`1,${"x".repeat(1000)}\n`.repeat(ROWS)}`);
    const { handedOver, finish } = await transferFile(m.services.folder.root, file);
    const input = { dataset: m.newName(), handedOver };
    const { imports } = await m.api("POST /datasets/:dataset/imports", input, { body: "" });
    await finish();
    change(file);
    return m.api("GET /imports/:id", { id: imports[0].id, waitMs: 30_000 });
  }

  it("is read as it was, though its owner appends to it and deletes it", async () => {
    const end = await importHandedOver((file) => (fs.appendFileSync(file, "2,later\n"), fs.rmSync(file)));
    expect(end).toMatchObject({ state: "done", counts: { read: ROWS } });
    expect(await m.query(`SELECT COUNT(DISTINCT _row) AS n FROM ${end.dataset}`)).toEqual([{ n: String(ROWS) }]);
  });

  it("is read as it was, though its owner cuts it short and overwrites it", async () => {
    const end = await importHandedOver((file) => fs.writeFileSync(file, "n,text\n2,other\n"));
    expect(end).toMatchObject({ state: "done", counts: { read: ROWS } });
  });

  /** Starts an import whose copy has only its first 3 MB, and waits until it loads. */
  async function importWhileCopying() {
    const bytes = Buffer.from(`n,text\n${lines(40_000, (i) => `${i},${"x".repeat(100)}`)}`);
    const handedOver = {
      spooled: randomUUID(),
      fileHash: hash("sha256", bytes),
      fileBytes: bytes.length,
      fileChangedAt: 0,
    };
    const copy = path.join(m.services.folder.files, handedOver.spooled);
    fs.writeFileSync(copy, bytes.subarray(0, 3 << 20));
    const input = { dataset: m.newName(), handedOver };
    const [{ id }] = (await m.api("POST /datasets/:dataset/imports", input, { body: "" })).imports;
    const ended = m.api("GET /imports/:id", { id, waitMs: 30_000 });
    await eventually(
      "loading",
      async () => (await m.api("GET /imports/:id", { id })).progress?.stages.at(-1).stage === "loading",
    );
    return { copy, bytes, dataset: input.dataset, rest: bytes.subarray(3 << 20), ended };
  }

  it("begins to load while it is copied", async () => {
    const { copy, rest, ended } = await importWhileCopying();
    fs.appendFileSync(copy, rest);
    expect(await ended).toMatchObject({ state: "done", counts: { inserted: 40_000 } });
  });

  it.each([
    ["is given up", (copy) => fs.rmSync(copy)],
    [
      "ends in other bytes than were hashed",
      (copy, rest) => fs.appendFileSync(copy, rest.toString().replace("xx", "yy")),
    ],
  ])("loads nothing if its copy %s", async (_, finish) => {
    const { copy, rest, ended } = await importWhileCopying();
    finish(copy, rest);
    const end = await ended;
    expect(end).toMatchObject({ state: "failed", error: { code: "FILE_GONE" } });
    const next = await m.load(end.dataset, "n,text\n1,a\n");
    expect(await m.query(`SELECT text FROM ${next.dataset}`)).toEqual([{ text: "a" }]);
  });

  it("is given up when it comes again after its copy has stopped, and the new one loads", async () => {
    const { copy, bytes, dataset, ended } = await importWhileCopying();
    const { file } = (await m.api("GET /imports", { dataset })).imports[0];
    const { imports } = await m.api("POST /datasets/:dataset/imports", { dataset, file }, { body: bytes });
    expect(fs.existsSync(copy)).toBe(false);
    expect(await ended).toMatchObject({ state: "failed", error: { code: "FILE_GONE" } });
    const again = await m.api("GET /imports/:id", { id: imports[0].id, waitMs: 30_000 });
    expect(again).toMatchObject({ state: "done", counts: { inserted: 40_000 } });
  });

  it("is let go at once if its import is refused", async () => {
    const { root, files } = m.services.folder;
    const { handedOver } = await transferFile(root, m.installation.file("large.csv", "x".repeat(32 << 20)));
    const input = { dataset: m.newName(), handedOver, time: "at", noTime: true };
    await expect(m.api("POST /datasets/:dataset/imports", input, { body: "" })).rejects.toThrow(/--no-time/);
    expect(fs.readdirSync(files)).not.toContain(handedOver.spooled);
  });

  it("outlasts what a crash left lying around, until its time for a retry is up", async () => {
    const { files, temp } = m.services.folder;
    const { id } = await m.load(m.newName(), "at,n\nsoon,1\n", { time: "at" });
    const strays = [files, temp].map((folder) => path.join(folder, "stray"));
    for (const stray of strays) fs.writeFileSync(stray, "");
    async function leftAfter(ms) {
      vi.useFakeTimers({ toFake: ["Date"], now: vi.getRealSystemTime() + ms });
      await removeOldFiles(m.services);
      vi.useRealTimers();
      return [strays.filter(fs.existsSync).length, (await m.api("GET /imports/:id", { id })).fileKept];
    }
    expect([await leftAfter(0), await leftAfter(7200_000), await leftAfter(RETRY_MS + 1000)]).toEqual([
      [2, true],
      [0, true],
      [0, false],
    ]);
    expect(fs.readdirSync(files)).toEqual([]);
  });
});
