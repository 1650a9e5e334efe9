import fs from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { describeInBrowser, expectAccessible, whenInteractive } from "../support/browser";

/** A row an hour from 1 January 2024 to the middle of February; every tenth is an error. */
const ROWS = 1100;
const lines = Array.from({ length: ROWS }, (_, n) => {
  const at = new Date(Date.UTC(2024, 0, 1, n)).toISOString().slice(0, 19).replace("T", " ");
  return n % 10 === 0 ? `${at},ERROR,500,${n},Disk full <b>${n}</b>\n` : `${at},INFO,200,${n},磁盘正常\n`;
});
const HEADER = "at,level,status,n,message\n";

const poll = (read) => expect.poll(read, { timeout: 15_000 });
const param = (page, name: string) => new URL(page.url()).searchParams.get(name);
const expectTotal = (page, text: string) => poll(() => page.locator("section output").first().innerText()).toBe(text);
const table = (page) => page.getByRole("table", { name: "Rows" });
const shown = (page, cell: number) =>
  table(page)
    .locator(`tbody tr[aria-rowindex] td:nth-child(${cell + 1})`)
    .allInnerTexts();
const headers = async (page) => (await table(page).locator("th [draggable]").allInnerTexts()).join();

describeInBrowser("the explorer", (app) => {
  const load = (dataset: string, text: string) =>
    app.cli("import", app.installation.file("app.csv", HEADER + text), "--into", dataset, "--zone", "Asia/Shanghai");
  beforeAll(() => load("logs", lines.join("")));

  it("opens on the newest months, and pages across a month's edge with Back", async () => {
    const page = await app.open("/explore", { role: "viewer" });
    await expectTotal(page, "1,100 rows");
    await page.getByText("The newest six months that hold rows, from 2024-01-01").waitFor();
    await expectAccessible(page);

    await page.getByLabel("Go to page").fill("8");
    await page.keyboard.press("Enter");
    await poll(async () => (await shown(page, 1)).slice(5, 7)).toEqual(["2024-02-01 00:00:00", "2024-01-31 23:00:00"]);
    await page.getByRole("button", { name: "Newest first" }).click();
    await poll(async () => (await shown(page, 4))[0]).toBe("0");
    await page.goBack();
    await poll(async () => (await shown(page, 4))[0]).toBe("749");

    await page.getByRole("button", { name: "Go to a time" }).click();
    await page.getByLabel("Time in Asia/Shanghai").fill("2024-01-02 05:30");
    await page.keyboard.press("Enter");
    await poll(() => table(page).locator("[aria-current] td").nth(1).innerText()).toBe("2024-01-02 05:00:00");

    await page.getByLabel("Page size").selectOption("1000");
    await page.getByRole("button", { name: "Page 1", exact: true }).click();
    await poll(async () => (await shown(page, 4))[0]).toBe("1099");
    expect((await shown(page, 4)).length).toBeLessThan(60);
    await table(page)
      .locator("..")
      .evaluate((frame) => frame.scrollTo(0, 1e6));
    await poll(async () => (await shown(page, 4)).at(-1)).toBe("100");
  });

  it("is worked by keyboard alone: completion, a mistake in place, rows and help", async () => {
    const page = await app.open("/explore?dataset=logs");
    await expectTotal(page, "1,100 rows");
    const keys = async (...names: string[]) => {
      for (const name of names) await page.keyboard.press(name);
    };
    await keys("/");
    await page.keyboard.type("disk lvl:x\n");
    await page.getByRole("alert").filter({ hasText: 'no column "lvl"' }).waitFor();
    expect([await page.locator("[data-mistake]").textContent(), param(page, "where")]).toEqual(["lvl", null]);

    await keys(...Array(4).fill("Backspace"), "e", "v", "ArrowDown", "Enter", "e");
    await page.getByRole("option", { name: "ERROR 110" }).waitFor();
    await expectAccessible(page);
    await keys("ArrowDown", "Enter", "Enter");
    await expectTotal(page, "110 rows");
    await poll(() => param(page, "where")).toBe("disk level:ERROR");
    await poll(async () => (await shown(page, 5))[0]).toBe("Disk full <b>1090</b>");
    await poll(() => table(page).locator("tr[aria-rowindex='2'] mark").allInnerTexts()).toEqual(["ERROR", "Disk"]);

    await keys("Escape", "j", "j", "j", "k", "Enter");
    const panel = page.getByRole("region", { name: "Row details" });
    await panel.getByRole("link", { name: "app.csv" }).waitFor();
    await panel.getByText("line 1,082").waitFor();
    await poll(() => panel.getByRole("listitem").count()).toBe(11);
    await expectAccessible(page);
    await keys("j");
    await panel.getByText("line 1,072").waitFor();
    await keys("Escape", "?");
    await page.getByRole("dialog", { name: "Filters and keys" }).waitFor();
    expect(await panel.count()).toBe(0);
  });

  it("narrows by facet, cell, histogram and calendar, and exports what matches", async () => {
    const page = await app.open("/explore?dataset=logs");
    await page.getByRole("region", { name: "Top values" }).getByRole("button", { name: "level" }).click();
    await page.getByRole("button", { name: "INFO 990" }).click();
    await expectTotal(page, "990 rows");
    await table(page).getByText("1099", { exact: true }).click();
    await page.getByRole("button", { name: "Exclude n: 1099" }).click();
    await expectTotal(page, "989 rows");
    await page.getByRole("button", { name: "Clear the filter" }).click();
    await expectTotal(page, "1,100 rows");

    const bars = await page.getByRole("slider").locator("i").all();
    await bars[4].hover();
    await page.mouse.down();
    await bars[11].hover();
    await page.mouse.up();
    await expectTotal(page, "48 rows");
    await poll(() => [param(page, "from"), param(page, "to")]).toEqual(["2024-01-02", "2024-01-03"]);

    await page.getByRole("button", { name: /Time range.*Asia\/Shanghai/ }).click();
    await page.getByRole("button", { name: "January 31, 2024" }).click();
    await page.getByRole("button", { name: "January 29, 2024" }).click();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Apply" }).click();
    await expectTotal(page, "72 rows");

    await page.getByRole("button", { name: "Export" }).click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: /^CSV/ }).click(),
    ]);
    expect(download.suggestedFilename()).toBe("logs.csv");
    expect(
      fs
        .readFileSync(await download.path(), "utf8")
        .trimEnd()
        .split("\n"),
    ).toHaveLength(73);

    await page.getByRole("button", { name: /Time range/ }).click();
    await page.getByRole("button", { name: "Last hour" }).click();
    await page.getByRole("button", { name: "Search all time" }).click();
    await expectTotal(page, "1,100 rows");
  });

  it("keeps columns and a summary in the address, and in a saved view", async () => {
    const page = await app.open("/explore?dataset=logs");
    await page.getByRole("button", { name: "Columns" }).click();
    await page.getByRole("checkbox", { name: "status" }).click();
    await page.getByRole("button", { name: "Move n left" }).click();
    await page.keyboard.press("Escape");
    const header = (name: string) => table(page).getByText(name, { exact: true });
    await header("message").dragTo(header("n"));
    await page.getByRole("button", { name: "Resize at" }).press("ArrowRight");
    await poll(() => param(page, "widths")).toMatch(/^\d+:at$/);
    await page.reload();
    await whenInteractive(page);
    await poll(() => headers(page)).toBe("at,message,n,level");

    await page.getByRole("tab", { name: "Summary" }).click();
    await page.getByLabel("Group by").selectOption("level");
    await page.getByLabel("Add a measure").selectOption("sum:n");
    await page.getByRole("button", { name: "Sum of n", exact: true }).click();
    await poll(() => param(page, "sort")).toBe("-sum:n");
    await poll(() => page.locator("th[aria-sort]").innerText()).toBe("Sum of n");
    await page.getByRole("button", { name: "Sum of n", exact: true }).click();
    const cells = () => page.getByRole("table", { name: "Summary" }).getByRole("cell").allInnerTexts();
    const expected = ["ERROR", "110", "59,950", "INFO", "990", "544,500"];
    await poll(cells).toEqual(expected);
    await poll(() => page.locator("figure .recharts-bar-rectangle").count()).toBe(2);
    await expectAccessible(page);

    await page.getByRole("button", { name: "Saved views" }).click();
    await page.getByLabel("A name for this view").fill("By level");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: /By level/ }).waitFor();
    await page.goto("/explore?dataset=logs");
    await whenInteractive(page);
    await page.getByRole("button", { name: "Saved views" }).click();
    await page.getByRole("link", { name: /By level/ }).click();
    await poll(cells).toEqual(expected);
  });

  it("offers new rows without shifting the pages, and links to one import's rows", async () => {
    await load("live", lines.slice(0, 60).join(""));
    const page = await app.open("/explore?dataset=live");
    await expectTotal(page, "60 rows");
    const [{ id }] = await load("live", `${lines.slice(60, 62).join("")}2019-01-01 00:00:00,INFO,200,0,old\n`);
    const offer = page.getByRole("button", { name: "2 new rows" });
    await offer.waitFor();
    await page.getByRole("button", { name: "Next page" }).click();
    await poll(async () => (await shown(page, 4))[0]).toBe("9");
    await offer.click();
    await poll(async () => (await shown(page, 4))[0]).toBe("61");

    await page.goto(`/explore?dataset=live&import=${id}`);
    await expectTotal(page, "3 rows");
  });

  it("fits a phone, in Chinese and in the dark, mistakes included", async () => {
    const phone = { viewport: { width: 375, height: 700 }, locale: "zh-CN", colorScheme: "dark" };
    const page = await app.open("/explore?dataset=logs&where=磁盘", phone);
    await expectTotal(page, "990 行");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    await expectAccessible(page);
    await page.goto("/explore?dataset=logs&where=level:>1");
    await page.getByRole("alert").filter({ hasText: "只能用于数字或时间列" }).waitFor();
  });
});
