import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import attach from "@/messages/en/attach.json";
import common from "@/messages/en/common.json";
import words from "@/messages/en/upload.json";
import { describeInBrowser, expectAccessible } from "../../../support/browser";
import { runSql } from "../../../support/servers";
import { servers } from "../../../support/stores";

const choose = (page, name: string, content: string | Buffer) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
const button = (page, name: string) => page.getByRole("button", { name, exact: true });
const previewOf = (page) => page.getByRole("table", { name: words.preview });

async function importShown(page) {
  await button(page, "Import").click();
  await page.waitForURL(/\/imports\/\d+$/);
}

describeInBrowser("text without delimiters in the wizard", (app) => {
  const rowsOf = async (dataset: string, ...columns: string[]) =>
    (await app.cli("query", dataset, "--order", "asc"))[0].rows.map((row) => columns.map((column) => row[column]));

  it("is asked about, and cut where the person moves the cuts, for later files too", async () => {
    const page = await app.open("/upload?dataset=bank", { role: "operator" });
    await choose(page, "notes.txt", "the quick brown fox jumps\nover the lazy old dog\n");
    await page.getByText(words.question.unstructured).waitFor();
    await button(page, words.question.lineARow).click();
    await previewOf(page).getByRole("cell", { name: "the quick brown fox jumps" }).waitFor();
    await button(page, "Remove notes.txt").click();
    const bank = (text: string) => iconv.encode(text, "gbk");
    await choose(page, "bank.txt", bank("A001B王小明   12.50\nA002C李雷      8.00\nA003B欧阳建国100.00\n"));
    await button(page, words.question.fixedWidths).click();
    const widths = () => page.getByLabel(words.layout.widths).inputValue();
    await expect.poll(widths).toBe("5, 8, 6");
    const [first, second] = [page.getByRole("slider").nth(0), page.getByRole("slider").nth(1)];
    const { x, y, width: byte } = await first.boundingBox();
    await page.mouse.move(x + byte / 2, y + 30);
    await page.mouse.down();
    await page.mouse.move(x + byte * 1.5, y + 30);
    await page.mouse.up();
    await expect.poll(widths).toBe("6, 7, 6");
    await page.getByRole("alert").getByText("a column ends inside a character").waitFor();
    await first.press("ArrowLeft");
    await first.press("ArrowLeft");
    await page.mouse.click(x + byte / 2, y + 30);
    await page.mouse.click(x + byte * 3.5, y + 30);
    await page.getByRole("slider").nth(2).dblclick();
    await expect.poll(widths).toBe("4, 1, 8, 6");
    expect(await second.getAttribute("aria-valuenow")).toBe("5");
    await previewOf(page).getByRole("cell", { name: "A003", exact: true }).waitFor();
    await expectAccessible(page);
    await importShown(page);
    await expect.poll(() => rowsOf("bank", "column_1"), { timeout: 20_000 }).toHaveLength(3);

    const later = await app.open("/upload?dataset=bank", { role: "operator" });
    await choose(later, "later.txt", bank("A004C韩梅梅    1.00\n"));
    await previewOf(later).getByRole("cell", { name: "韩梅梅", exact: true }).waitFor();
  });

  it("shows a log's columns, and a pattern's matches as it is typed", async () => {
    const page = await app.open("/upload?dataset=app", { role: "operator" });
    const log =
      "2026-03-01 09:05:00.000 ERROR 张三 took 12ms\n\tat Main.run\n2026-03-01 09:05:01.000 INFO bob took 7ms\n";
    await choose(page, "app.log", log);
    await previewOf(page).getByText(words.multiline).waitFor();
    await button(page, words.layout.writePattern).click();
    const field = page.getByLabel(words.layout.pattern);
    const marks = () => page.locator("mark").allTextContents();
    await field.fill("%d{yyyy-MM-dd HH:mm:ss.SSS} %level %msg%n");
    await expect.poll(marks).toContain("张三 took 12ms");
    await field.fill("^(?<time>\\S+ \\S+) \\w+ (?<user>\\S+");
    await expect.poll(() => field.getAttribute("aria-invalid")).toBe("true");
    await field.pressSequentially(") took (?<ms>\\d+)ms$");
    await expect.poll(marks).toEqual(["2026-03-01 09:05:00.000", "张三", "12", "2026-03-01 09:05:01.000", "bob", "7"]);
    await previewOf(page).getByRole("cell", { name: "bob", exact: true }).waitFor();
    await expectAccessible(page);
    await importShown(page);
    await expect.poll(() => rowsOf("app", "user"), { timeout: 20_000 }).toEqual([["张三"], ["bob"]]);
  });
});

describe.skipIf(!servers)("on MariaDB and Redis", () => {
  describeInBrowser(
    "the wizard",
    (app) => {
      it("reopens an import that had too many rejects, with a field for the limit", async () => {
        // The bad records lie beyond what a preview reads.
        const text = `day,note\n${`2026-03-01,${"x".repeat(1000)}\n`.repeat(2500)}${"never,y\n".repeat(150)}`;
        const init = { method: "POST", body: text, headers: await app.signedInAs("operator") };
        const { imports } = await (await app.request("/api/datasets/notes/imports?wait=true&time=day", init)).json();
        const page = await app.open(`/upload?import=${imports[0].id}`, { role: "operator" });
        const limit = page.getByRole("alert").getByLabel(words.reading.maxRejects);
        await limit.fill("many");
        await limit.press("Enter");
        await expect.poll(() => limit.getAttribute("aria-invalid")).toBe("true");
        await expectAccessible(page);
        await limit.fill("150");
        await limit.press("Enter");
        await limit.waitFor({ state: "detached" });
        await importShown(page);
        const reply = await app.request(`/api/imports/${imports[0].id}?waitMs=20000`, { headers: init.headers });
        expect(await reply.json()).toMatchObject({ state: "done", counts: { inserted: 2500, rejected: 150 } });
      });

      it("has an existing table picked, mapped and tried before anything is written", async () => {
        const name = `shop_${crypto.randomUUID().slice(0, 8)}`;
        const sql = (statement: string) => runSql(servers.mysqlUrl, statement);
        await sql(`CREATE DATABASE ${name} CHARACTER SET utf8mb4`);
        await sql(`CREATE TABLE ${name}.trade (id int AUTO_INCREMENT PRIMARY KEY, order_no varchar(8) NOT NULL UNIQUE COMMENT '订单号',
        amount decimal(6,2) NOT NULL, day date, note varchar(20), state enum('new','paid') DEFAULT 'new')`);
        await sql(`INSERT INTO ${name}.trade (order_no, amount, note) VALUES ('A1', 1, 'theirs')`);
        await sql(`CREATE USER ${name}@'127.0.0.1' IDENTIFIED BY 'secret'`);
        await sql(`GRANT SELECT, UPDATE, CREATE, CREATE TEMPORARY TABLES ON ${name}.* TO ${name}@'127.0.0.1'`);

        const page = await app.open("/upload");
        await choose(
          page,
          "march.csv",
          "订单号,price,day,note,clerk\nA1,5,2026-03-01,a,Ann\nA2,6.5,2026-03-02,b,Bob\nA23456789,7,2026-03-03,c,Cy\n",
        );
        await page.getByLabel(words.dataset, { exact: true }).selectOption({ label: words.table.existing });
        const url = `mysql://${name}:secret@${new URL(servers.mysqlUrl).host}/${name}`;
        await page.getByLabel(attach.connection.host).fill(url);
        await button(page, attach.connection.connect).click();
        await button(page, attach.tables.attach).click({ trial: true });
        await button(page, attach.tables.attach).click();

        await page.getByText(words.question.unmatched).waitFor();
        await page.getByText(words.table.missing).waitFor();
        await page.getByText(words.table.locks).waitFor();
        expect(await button(page, "Import").isDisabled()).toBe(true);
        await page.getByLabel("price", { exact: true }).selectOption("state");
        await expect.poll(() => page.getByLabel("price", { exact: true }).inputValue()).toBe("state");
        await page.getByLabel("price", { exact: true }).selectOption("amount");
        await page.getByText("decimal(6,2)").waitFor();
        await page.getByLabel("clerk", { exact: true }).selectOption({ label: words.table.leaveOut });
        await page.getByLabel("note", { exact: true }).selectOption({ label: words.table.leaveOut });
        await page.getByRole("alert").getByText("INSERT").waitFor();
        await sql(`GRANT INSERT ON ${name}.* TO ${name}@'127.0.0.1'`);
        await button(page, common.tryAgain).click();
        await page.getByText("1 would be added, 2 rejected").waitFor();
        await previewOf(page).getByText("varchar(8)").waitFor();
        await page.getByLabel(words.table.onDuplicate).selectOption("replace");
        await page.getByText("1 would be added, 1 overwritten, 1 rejected").waitFor();
        await expectAccessible(page);
        const rows = () =>
          sql(`SELECT order_no, CAST(amount AS char) amount, note FROM ${name}.trade ORDER BY order_no`);
        expect(await rows()).toEqual([{ order_no: "A1", amount: "1.00", note: "theirs" }]);
        await importShown(page);
        await expect.poll(rows, { timeout: 20_000 }).toEqual([
          { order_no: "A1", amount: "5.00", note: "theirs" },
          { order_no: "A2", amount: "6.50", note: null },
        ]);

        const later = await app.open("/upload?dataset=trade", { role: "operator" });
        await choose(later, "april.csv", "订单号,price,day,note,clerk,state\nA3,5,2026-04-01,a,Ann,paid\n");
        await later.getByText("1 would be added, none rejected").waitFor();
      });
    },
    servers,
  );
});
