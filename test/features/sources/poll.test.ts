import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import ssh2 from "ssh2";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { describeStores } from "../../support/stores";
import { addSource } from "./polling";
import { Drop, dropKinds } from "./servers";

const at = (minute: number) => new Date(Date.UTC(2026, 2, 1, 9, minute));

describeStores("polling a source", (m) => {
  // The stores differ in nothing that a protocol touches, so each kind of server meets one of them, and folders both.
  for (const [index, { kind, remote, available, start }] of dropKinds.entries()) {
    if (remote && index % 2 === Number(m.store === "mysql")) continue;
    describe.skipIf(!available)(kind, () => {
      it("takes marked files oldest first, moves a bad one aside with a note, and says why the rest wait", async () => {
        const drop = await start();
        drop.put("三月 订单.csv", "item,n\n茶,2\n", at(2));
        drop.put("z.v2.csv", "item,n\nx,1\n", at(1));
        drop.put("bad.csv", "\0\x01\x02\0", at(0));
        drop.put("half.csv", "item,n\nhal");
        for (const name of ["三月 订单.csv.ctl", "z.v2.CTL", "bad.CTL", "readme.txt"]) drop.put(name);
        const columns = [{ name: "file", from: "$file", type: "text" }];
        const source = await addSource(m, drop, { pattern: "*.csv", marker: ".CTL" }, { columns });

        expect(await source.poll()).toMatchObject({
          state: "failed",
          progress: { imported: 2, failed: 1, waiting: 1 },
        });

        expect(await source.column("file")).toEqual(["z.v2.csv", "三月 订单.csv"]);
        expect(drop.names("Handled")).toEqual(["z.v2.CTL", "z.v2.csv", "三月 订单.csv", "三月 订单.csv.ctl"]);
        expect(drop.names("Error")).toEqual(["bad.CTL", "bad.csv", "bad.csv.error.txt"]);
        expect(fs.readFileSync(drop.path("Error", "bad.csv.error.txt"), "utf8")).toContain("FILE_NOT_TEXT");
        expect(await source.inbox()).toEqual({ "half.csv": "noMarker", "readme.txt": "unmatched" });
      });

      it("imports new bytes under an old name, skips old bytes, and overwrites nothing", async () => {
        const drop = await start();
        const source = await addSource(m, drop);
        const texts = ["n\n1\n", "n\n2\n", "n\n1\n"];
        for (const text of texts) {
          drop.put("a.csv", text, at(0));
          await source.poll();
        }
        expect(await source.imports()).toEqual(["a.csv done", "a.csv done", "a.csv skipped"]);
        const moved = drop.names("Handled");
        expect(moved.map((name) => fs.readFileSync(drop.path("Handled", name), "utf8")).sort()).toEqual(texts.sort());
        expect(moved.filter((name) => name.endsWith("a.csv"))).toHaveLength(3);
      });

      it("waits until a slow upload has stopped growing", async () => {
        const drop = await start();
        const source = await addSource(m, drop, { settleSeconds: 60 });
        vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
        onTestFinished(() => void vi.useRealTimers());
        const file = drop.put("a.csv", "n\n1\n2");
        await source.poll();
        fs.appendFileSync(file, "2\n3\n");
        await source.poll();
        expect([await source.imports(), await source.inbox()]).toEqual([[], { "a.csv": "settling" }]);
        vi.setSystemTime(Date.now() + 61_000);
        await source.poll();
        expect(await source.column("n")).toEqual(["1", "22", "3"]);
      });

      it("does not import a file again after its move has failed", async () => {
        const drop = await start();
        fs.writeFileSync(drop.path("Handled"), "a file where the folder should be");
        drop.put("a.csv", "n\n1\n", at(0));
        drop.put("b.csv", "n\n2\n", at(1));
        const source = await addSource(m, drop);
        expect(await source.poll()).toMatchObject({ state: "failed", error: { code: "SOURCE_REFUSED" } });
        expect(await source.inbox()).toEqual({ "a.csv": "imported", "b.csv": "imported" });

        fs.rmSync(drop.path("Handled"));
        expect((await source.poll()).state).toBe("done");
        expect([await source.imports(), drop.names("Handled")]).toEqual([
          ["a.csv done", "b.csv done"],
          ["a.csv", "b.csv"],
        ]);
      });

      it("leaves a read-only source's files in place, and takes one again only when it changes", async () => {
        const drop = await start();
        drop.put("a.csv", "n\n1\n", at(0));
        drop.put("bad.csv", "\0\x01\x02\0", at(1));
        const source = await addSource(m, drop, { readOnly: true });
        await source.poll();
        expect((await source.poll()).progress).toMatchObject({ imports: [], waiting: 0 });
        drop.put("a.csv", "n\n2\n", at(2));
        await source.poll();
        expect(await source.imports()).toEqual(["a.csv done", "bad.csv failed", "a.csv done"]);
        expect([drop.names("."), drop.names("Unhandled")]).toEqual([["Unhandled"], ["a.csv", "bad.csv"]]);
      });

      it("takes a file whose name is in GBK, or says that the protocol cannot", async () => {
        const drop = await start();
        const name = Buffer.from("b3f6bfe2b5a52e637376", "hex");
        fs.renameSync(drop.put("x", "n\n1\n"), Buffer.concat([Buffer.from(drop.path("Unhandled/")), name]));
        const source = await addSource(m, drop);
        await source.poll();
        if (kind === "SFTP") return expect(Object.values(await source.inbox())).toEqual(["badName"]);
        expect(await source.imports()).toEqual(["出库单.csv done"]);
        expect(fs.readdirSync(drop.path("Handled"), "buffer")).toEqual([name]);
      });

      it("finds the one marked file among 10,000", async () => {
        const drop = await start();
        const first = drop.put("0.csv", "n\n1\n");
        for (let n = 1; n < 10_000; n++) fs.linkSync(first, drop.path("Unhandled", `${n}.csv`));
        drop.put("7777.CTL");
        const source = await addSource(m, drop, { marker: ".CTL" });
        expect((await source.poll()).progress).toMatchObject({ imported: 1, waiting: 9999 });
        const lastPage = await m.api("GET /sources/:source/inbox", { source: source.name, page: 200 });
        expect([lastPage.total, lastPage.files.length]).toEqual([9999, 49]);
      });

      if (!remote) return;
      it("leaves a file in place when its download breaks off, and takes it the next time", async () => {
        const drop = await start();
        drop.put("a.csv", `text\n${`${"x".repeat(9999)}\n`.repeat(2000)}`);
        const source = await addSource(m, drop);
        const arrivals = fs.watch(m.services.folder.files, (event) => event === "change" && drop.dropConnections());
        const broken = await source.poll().finally(() => arrivals.close());
        expect(broken).toMatchObject({ state: "failed", error: { code: "SOURCE_UNREACHABLE" } });
        expect([await source.imports(), drop.names("Unhandled")]).toEqual([[], ["a.csv"]]);
        expect((await source.status()).health).toBe("failing");

        await source.poll();
        expect([await source.imports(), (await source.status()).health]).toEqual([["a.csv done"], "ok"]);
      });
    });
  }

  it("says which import a file waits behind, skips a second poll, and spares a file that replaced it", async () => {
    const drop = new Drop();
    const source = await addSource(m, drop);
    drop.put("a.csv", "n\n1\n", at(0));
    drop.put("b.csv", "n\n2\n", at(1));
    const lock = await m.services.coordination.tryLock(`dataset:${source.name}`);
    const polling = source.poll();
    const files = async () => (await m.api("GET /sources/:source/inbox", { source: source.name })).files;
    while (!(await files())[0]?.importId) await sleep(20);
    const [a, b] = await files();
    expect([a.state, b.state, b.behind]).toEqual(["taken", "ready", a.importId]);
    expect((await source.poll()).state).toBe("skipped");

    drop.put("a.csv", "n\n3\n4\n");
    await lock.release();
    await polling;
    expect(drop.names("Unhandled")).toEqual(["a.csv"]);
    await source.poll();
    expect(await source.column("n")).toEqual(["1", "2", "3", "4"]);
  });

  it("moves a marker that two files share with the last of them", async () => {
    const drop = new Drop();
    drop.put("a.csv", "n\n1\n", at(0));
    drop.put("a.json", '[{"n":2}]', at(1));
    drop.put("a.ok");
    await (await addSource(m, drop, { marker: "OK" })).poll();
    expect(drop.names("Handled")).toEqual(["a.csv", "a.json", "a.ok"]);
  });

  it("keeps a file, and those behind it, in the inbox while a lookup cannot be asked", async () => {
    const drop = new Drop();
    const names = m.newName();
    await m.api("POST /datasets", { definition: { name: names } });
    const lookups = [{ match: "id", add: { name: "name" }, from: { type: "dataset", name: names, key: "id" } }];
    const source = await addSource(m, drop, {}, { lookups });
    drop.put("a.csv", "id\na\n", at(0));
    drop.put("b.csv", "id\nb\n", at(1));
    expect((await source.poll()).error.code).toMatch(/^LOOKUP_/);
    expect(drop.names("Unhandled")).toEqual(["a.csv", "b.csv"]);

    await m.load(names, "id,name\na,Ann\nb,Bo\n");
    await source.poll();
    expect([await source.imports(), await source.column("name")]).toEqual([
      ["a.csv done", "b.csv done"],
      ["Ann", "Bo"],
    ]);
  });

  it("shows no secret, stores none in the clear, and keeps *** only for the same account", async () => {
    const name = m.newName();
    const url = "sftp://me:hunter2@127.0.0.1:1/in";
    const key = ssh2.utils.generateKeyPairSync("ecdsa", {
      bits: 256,
      passphrase: "hunter2",
      cipher: "aes256-cbc",
      rounds: 1,
    });
    const definition = { name, dataset: name, url, privateKey: key.private, passphrase: "hunter2" };
    const shown = await m.api("POST /sources", { definition });
    expect(shown).toMatchObject({ url: "sftp://me:***@127.0.0.1:1/in", privateKey: "***", passphrase: "***" });
    await m.api("POST /sources", { definition: { ...shown, pattern: "*.csv" } });

    const row = await m.services.catalog.source.findUnique({ where: { name } });
    expect(JSON.stringify([row, await m.api("GET /sources"), await m.api("GET /audit")])).not.toMatch(
      /hunter2|PRIVATE KEY/,
    );
    expect(JSON.parse(m.services.secrets.open(row.sealed))).toMatchObject({ ...definition, pattern: "*.csv" });
    const elsewhere = m.api("POST /sources", { definition: { ...shown, url: "sftp://me:***@127.0.0.1:2/in" } });
    await expect(elsewhere).rejects.toMatchObject({ code: "SOURCE_SECRET_NEEDED" });
  });

  it.each([
    [{ url: "/srv/drop" }, "file:///srv/drop"],
    [{ url: "ftp://user:12/x@127.0.0.1/in" }, "%40"],
    [{ url: "file:///srv/100%/drop" }, "%25"],
    [{ url: "file:///srv/a%2Fb" }, "%25"],
    [{ pattern: "2026/*.csv" }, "one folder"],
    [{ url: "ftps://127.0.0.1:1/in", certificate: "cert.pem" }, "BEGIN CERTIFICATE"],
    [{ url: "sftp://me@127.0.0.1:1/in", hostKey: "yes" }, "SHA256"],
    [{ url: "sftp://me@127.0.0.1:1/in", privateKey: "~/.ssh/id_rsa" }, "whole text"],
    [{ schedule: "every hour" }, "cron"],
    [{ schedule: "0 0 30 2 *" }, "cron"],
    [{ folders: { done: "./Unhandled/" } }, "read-only"],
  ])("refuses %j", async (changes, remedy) => {
    await expect(addSource(m, new Drop(), changes)).rejects.toThrow(remedy);
  });
});
