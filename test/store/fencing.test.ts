import { sql } from "kysely";
import { expect, it } from "vitest";
import { Writer } from "@/lib/store/writer";
import { describeStores } from "../support/stores";

describeStores("fencing", (m) => {
  it("lets only the latest holder of a dataset's lock write or change tables", async () => {
    const open = () => Writer.open(m.services.store, { id: 900, name: "fenced" }, new AbortController().signal);
    const [earlier, later] = [await open(), await open()];
    const create = [sql`CREATE TABLE fenced_probe (n INTEGER)`];
    const insert = (session) => session.run(sql`INSERT INTO fenced_probe VALUES (1)`);

    await expect(earlier.define(create)).rejects.toMatchObject({ code: "LOCK_LOST" });
    await later.define(create);
    await expect(earlier.transaction(insert)).rejects.toMatchObject({ code: "LOCK_LOST" });
    await later.transaction(insert);
    expect(await m.query("SELECT n FROM fenced_probe")).toEqual([{ n: 1 }]);
  });
});
