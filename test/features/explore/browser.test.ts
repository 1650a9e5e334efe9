import fs from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { describeInBrowser, expectAccessible, whenInteractive } from "../../support/browser";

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

  it("keeps a clicked value's line break while the filter is edited", async () => {
    await load("breaks", '2024-01-01 10:00:00,INFO,200,1,"two\nlines"\n2024-01-01 11:00:00,INFO,200,2,twolines\n');
    const page = await app.open("/explore?dataset=breaks&facets=message");
    await page
      .getByRole("list", { name: /message/ })
      .getByTitle(/^two\slines/)
      .click();
    await expectTotal(page, "1 row");
    await page.getByRole("combobox", { name: "Filter" }).press("End");
    await page.keyboard.type(" status = 200\n");
    await poll(() => param(page, "where")).toBe('message:"two\\u{a}lines" status = 200');
    await poll(() => shown(page, 4)).toEqual(["1"]);
  });

  it("ends the last 15 minutes now, and still offers rows that come later", async () => {
    const line = (minutes: number, n: number) =>
      `${new Date(Date.now() + minutes * 60_000).toISOString()},INFO,200,${n},x\n`;
    await load("recent", line(-60, 1) + line(-5, 2) + line(90 * 1440, 3));
    const page = await app.open("/explore?dataset=recent&range=15m");
    await poll(() => shown(page, 4)).toEqual(["2"]);
    await page.waitForTimeout(1000);
    await load("recent", line(0, 4));
    await page.getByRole("button", { name: "1 new row" }).click();
    await poll(() => shown(page, 4)).toEqual(["4", "2"]);
  });

  it("draws empty days at zero, and tells the two passes of a repeated hour apart", async () => {
    const times = ["2025-10-22T10:00:00Z", "2025-10-26T00:30:00Z", "2025-10-26T01:30:00Z", "2025-10-26T02:30:00Z"];
    const file = app.installation.file("a.csv", `at,n\n${times.map((time, n) => `${time},${n}\n`).join("")}`);
    await app.cli("import", file, "--into", "autumn", "--zone", "Europe/Berlin");
    const page = await app.open("/explore?dataset=autumn&view=summary&by=time:day");
    const heights = () =>
      page
        .locator("figure .recharts-line-dot")
        .evaluateAll((dots) => dots.map((dot) => Number(dot.getAttribute("cy"))));
    await poll(async () => (await heights()).length).toBe(5);
    const [one, zero, ...rest] = await heights();
    expect(rest).toEqual([zero, zero, expect.closeTo(zero - 3 * (zero - one))]);

    await page.getByLabel("Group by").selectOption("time:hour");
    await poll(() => page.getByRole("table", { name: "Summary" }).locator("td:first-child").allInnerTexts()).toEqual([
      "2025-10-22 12:00:00",
      "2025-10-26 02:00:00+02:00",
      "2025-10-26 02:00:00+01:00",
      "2025-10-26 03:00:00",
    ]);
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
    await poll(() => headers(page)).toBe("at,message,n,level");
    await page.goBack();
    await poll(() => param(page, "widths")).toBeNull();
    await page.goBack();
    await poll(() => headers(page)).toBe("at,n,level,message");
    // The reload comes last: Next answers a second Back after one by loading the page anew, which would swallow a click.
    await page.reload();
    await whenInteractive(page);
    await poll(() => headers(page)).toBe("at,n,level,message");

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

    await page.getByLabel("Add a measure").selectOption("max:n");
    await poll(() => page.getByLabel("Measure in the chart").inputValue()).toBe("max:n");
    const saved = page.getByRole("link", { name: /By level/ });
    await page.getByRole("button", { name: "Saved views" }).click();
    await page.getByLabel("A name for this view").fill("By level");
    await page.keyboard.press("Enter");
    await page.getByRole("dialog", { name: 'Replace the view "By level"?' }).waitFor();
    await page.keyboard.press("Escape");
    expect(await saved.getAttribute("href")).not.toContain("max");
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.getByRole("button", { name: "Replace" }).click();
    await poll(() => saved.getAttribute("href")).toContain("max");
    await page.getByRole("button", { name: "Delete By level" }).click();
    await page.getByRole("button", { name: "Delete", exact: true }).click();
    await page.getByText("None yet.").waitFor();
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

  it("keeps a row open across a page's edge, and finds it by its link after later imports", async () => {
    await load("moving", lines.slice(0, 4).join(""));
    const page = await app.open("/explore?dataset=moving&size=2");
    await poll(() => shown(page, 4)).toEqual(["3", "2"]);
    const panel = page.getByRole("region", { name: "Row details" });
    await page.getByRole("button", { name: "Open row 2" }).click();
    await panel.getByText("line 4").waitFor();
    await page.keyboard.press("j");
    await panel.getByText("line 3").waitFor();
    await poll(() => [param(page, "page"), param(page, "row")]).toEqual(["2", expect.stringMatching(/^\d+-3@/)]);
    await load("moving", lines.slice(4, 30).join(""));
    await page.reload();
    await poll(() => shown(page, 4)).toEqual(["27", "26"]);
    await panel.getByText("line 3").waitFor();
  });

  it("marks a filter that is not applied, searches again after a cut, and says why an export is refused", async () => {
    await load("cut", `${lines[0]}2024-01-02 00:00:00,INFO,200,1,${"x".repeat(40_000)}\n`);
    const page = await app.open("/explore?dataset=cut");
    await expectTotal(page, "2 rows");
    await page.getByRole("combobox", { name: "Filter" }).fill("n:1");
    await page.getByText("Not applied").waitFor();

    await page.route(/\/(rows|histogram)\?/, (route) => route.abort());
    await page.getByRole("button", { name: "Search", exact: true }).click();
    await page.getByRole("alert").filter({ hasText: "did not answer" }).waitFor();
    expect(await page.getByText("Not applied").count()).toBe(0);
    await page.unrouteAll();
    await page.getByRole("button", { name: "Search", exact: true }).click();
    // The page would ask again by itself after five seconds.
    await expect.poll(() => shown(page, 4), { timeout: 3500 }).toEqual(["1"]);

    await page.getByRole("button", { name: "Export" }).click();
    await page.getByRole("menuitem", { name: /^Excel/ }).click();
    await page.getByRole("dialog", { name: "The file could not be downloaded" }).getByText("32,767").waitFor();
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
