import { describe, expect, it } from "vitest";
import { describeInBrowser, expectAccessible, whenInteractive } from "../../support/browser";
import { servers } from "../../support/stores";

describeInBrowser("the datasets and rejects screens", (app) => {
  const load = async (dataset: string, text: string, ...more: string[]) =>
    (await app.cli("import", app.installation.file("input.csv", text), "--into", dataset, ...more))[0];

  it("define a rule and a lookup, try them, and bring the rejects in", async () => {
    await load("students", "mac,edu_id\nAA,007\n", "--key", "mac");
    const page = await app.open("/datasets");
    await page.getByRole("button", { name: "New dataset" }).click();
    await page.getByLabel("Name", { exact: true }).fill("traffic");
    await page.getByRole("button", { name: "Create" }).click();
    await page.getByRole("tab", { name: "Rules and lookups" }).click();

    await page.getByRole("button", { name: "Add a rule" }).click();
    const rule = page.getByRole("group", { name: "Rule 1" });
    await rule.getByLabel("Column").fill("state");
    await rule.getByLabel("Values").fill("off");
    await rule.getByLabel("Reason").fill("disconnected");
    await page.getByRole("button", { name: "Add a lookup" }).click();
    const lookup = page.getByRole("group", { name: "Lookup 1" });
    const fields = {
      "Look up the column": "MAC",
      Dataset: "students",
      "Its column that holds the value": "mac",
      "Fill the column": "student",
      "With the field": "edu_id",
    };
    for (const [label, value] of Object.entries(fields)) await lookup.getByLabel(label, { exact: true }).fill(value);
    await lookup.getByLabel("If not found").selectOption("reject");
    const feed = "MAC,state\nAA,on\nAA,off\nBB,on\n";
    await page.getByLabel("Sample").fill(feed);
    await page.getByRole("button", { name: "Try it" }).click();
    await page.getByText("1 would be loaded, and 2 rejected.").waitFor();
    expect(await page.getByRole("table", { name: "Result of the trial" }).innerText()).toMatch(
      /007.*disconnected.*not found/s,
    );
    await expectAccessible(page);
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.getByRole("button", { name: "Discard" }).waitFor({ state: "detached" });

    const { id } = await load("traffic", feed);
    await load("students", "mac,edu_id\nBB,008\n");
    await page.goto(`/imports/${id}`);
    await whenInteractive(page);
    await page.getByRole("button", { name: "Replay" }).click();
    await page.getByText("1 record was imported, and 1 rejected again.").waitFor();

    await page.goto("/rejects?dataset=traffic");
    await whenInteractive(page);
    await page.getByRole("cell", { name: "off", exact: true }).first().waitFor();
    await expectAccessible(page);
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download sheet" }).click();
    expect((await download).suggestedFilename()).toBe("traffic-rejects.xlsx");
    await page
      .locator("input[type=file]")
      .setInputFiles(app.installation.file("mended.csv", `_import,_row,MAC,state\n${id},3,AA,on\n`));
    await page.getByText("No open rejects").waitFor();
    expect((await app.cli("query", "traffic"))[0].rows.map(({ student }) => student)).toEqual(["007", "008", "007"]);
  });

  it("add a column, though an import brings another meanwhile", async () => {
    await load("stock", "item,n\ntea,1\n");
    const page = await app.open("/datasets/stock?tab=columns");
    await page.getByRole("button", { name: "Add a column" }).click();
    await page.getByLabel("Name of").last().fill("mine");
    await load("stock", "item,n,theirs\npot,2,x\n");
    await page.evaluate(() => window.dispatchEvent(new Event("visibilitychange")));
    await page.getByText("2 rows in 3 columns").waitFor();
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.getByRole("button", { name: "Discard" }).waitFor({ state: "detached" });
    const [{ columns }] = await app.cli("dataset", "show", "stock");
    expect(columns.map(({ name }) => name).sort()).toEqual(["item", "mine", "n", "theirs"]);
  });

  it("refuse a form that a rename has outdated, and save one that another change does not touch", async () => {
    await load("towns", "id,city\n1,Oslo\n");
    await load("visits", "id\n1\n");
    const apply = (definition: object) =>
      app.cli("dataset", "apply", app.installation.file("definition.json", JSON.stringify(definition)));
    const lookups = [{ match: "id", add: { city: "city" }, from: { type: "dataset", name: "towns", key: "id" } }];
    await apply({ name: "visits", lookups });
    await load("visits", "id\n2\n");
    const page = await app.open("/datasets/visits?tab=lookups");
    async function beginRule() {
      await page.getByRole("button", { name: "Add a rule" }).click();
      const rule = page.getByRole("group", { name: "Rule 1" });
      for (const [label, value] of Object.entries({ Column: "id", Values: "9", Reason: "nine" }))
        await rule.getByLabel(label).fill(value);
    }
    const save = () => page.getByRole("button", { name: "Save", exact: true }).click();

    await beginRule();
    await apply({ name: "visits", lookups, columns: [{ name: "town", was: "city" }] });
    await save();
    await page.getByText("Somebody else saved first").waitFor();
    await page.getByRole("button", { name: "Discard" }).click();
    await expect.poll(() => page.getByLabel("Fill the column", { exact: true }).inputValue()).toBe("town");
    await beginRule();
    await apply({ ...(await app.cli("dataset", "show", "visits"))[0], allowRepeats: true });
    await save();
    await page.getByRole("button", { name: "Discard" }).waitFor({ state: "detached" });
    expect((await app.cli("dataset", "show", "visits"))[0]).toMatchObject({
      allowRepeats: true,
      rules: [{ reason: "nine" }],
      lookups: [{ add: { town: "city" } }],
    });
  });

  it("count the rows that go as they are now, and name what depends on them", async () => {
    await load("rates", "at,id\n2001-01-01 10:00:00,1\n");
    const lookups = [{ match: "id", add: { since: "at" }, from: { type: "dataset", name: "rates", key: "id" } }];
    await app.cli("dataset", "apply", app.installation.file("d.json", JSON.stringify({ name: "bills", lookups })));
    const page = await app.open("/datasets/rates?tab=shards");
    await page.getByText("1 row in 2 columns").waitFor();
    await load("rates", "at,id\n2001-01-02 10:00:00,2\n");
    await page.getByRole("button", { name: "Drop", exact: true }).click();
    await page.getByText("Its 2 rows").waitFor();
    await page.getByText("A lookup of bills reads rates").waitFor();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await page.getByLabel("Months to keep").fill("6");
    await page.getByText("One shard is deleted now, with 2 rows.").waitFor();
  });

  it("change columns after saying what is lost, preview retention, and drop the dataset", async () => {
    await load("sales", "at,amount,note\n2001-01-01 10:00:00,5,a\n2001-02-01 10:00:00,n/a?,b\n");
    const page = await app.open("/datasets/sales?tab=columns");
    await page.getByLabel("Name of note").fill("remark");
    await page.getByLabel("Type of amount").selectOption("integer");
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.getByRole("dialog").getByText('cannot hold 1 of its values, such as "n/a?"').waitFor();
    await page.getByRole("button", { name: "Change anyway" }).click();
    await page.getByLabel("Name of remark").waitFor();
    await expectAccessible(page);
    expect((await app.cli("query", "sales"))[0].rows).toMatchObject([{ amount: null }, { amount: "5", remark: "a" }]);

    await page.getByRole("tab", { name: "Shards" }).click();
    await page.getByLabel("Months to keep").fill("6");
    await page.getByText("2 shards are deleted now, with 2 rows.").waitFor();
    await page.getByRole("button", { name: "Drop", exact: true }).click();
    await page.getByLabel("Type sales to confirm").fill("sales");
    await page.getByRole("button", { name: "Drop the dataset" }).click();
    await page.waitForURL("**/datasets");
    expect((await app.cli("dataset", "list")).map(({ name }) => name)).not.toContain("sales");
  });
});

describe.skipIf(!servers)("on MySQL", () => {
  describeInBrowser(
    "the form for SQL after an import",
    (app) => {
      it("saves, and does not overwrite what another tab has saved", async () => {
        await app.cli("import", app.installation.file("input.csv", "id\n1\n"), "--into", "orders");
        const tabs = [
          await app.open("/datasets/orders?tab=afterImport"),
          await app.open("/datasets/orders?tab=afterImport"),
        ];
        const statement = (n: number) => `SELECT id + ${n} FROM orders WHERE _import = :import`;
        for (const [n, page] of tabs.entries()) await page.getByLabel("Statements").fill(statement(n));
        await tabs[0].getByRole("button", { name: "Save", exact: true }).click();
        await tabs[0].getByRole("button", { name: "Discard" }).waitFor({ state: "detached" });
        await tabs[1].getByRole("button", { name: "Save", exact: true }).click();
        await tabs[1].getByText("Somebody else saved first").waitFor();
        expect((await app.cli("dataset", "show", "orders"))[0].afterImport).toBe(statement(0));
      });
    },
    { mysqlUrl: servers?.mysqlUrl },
  );
});
