import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { describeInBrowser, expectAccessible } from "../../../support/browser";
import { password } from "../../../support/web-server";

/** A lookup service that answers only once it is let go, which holds an import at "running". */
async function stalledService() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const server = createServer((_, response) => released.then(() => response.end('{"city":"Suzhou"}')));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/{value}`, release };
}

async function confirm(page, button, confirmation) {
  await page.getByRole("button", { name: button, exact: true }).click();
  await page.getByRole("dialog").getByRole("button", { name: confirmation }).click();
}

describeInBrowser("the monitor", (app) => {
  async function send(dataset, file, body, query = "") {
    const headers = await app.signedInAs("operator");
    const reply = await app.request(`/api/datasets/${dataset}/imports?file=${file}&${query}`, {
      method: "POST",
      headers,
      body,
    });
    return (await reply.json()).imports[0].id;
  }

  it("loads the demo with one click, and links to its rows", async () => {
    const page = await app.open("/");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Load demo data" }).click();
    const explore = page.getByRole("link", { name: "Explore its rows" });
    expect(await explore.getAttribute("href", { timeout: 90_000 })).toBe("/explore?dataset=demo_logs&import=1");
    expect(await page.getByRole("figure").textContent()).toContain("Read500,000=Inserted500,000");
    await page.getByText(/^DuckDB \d/).waitFor();
    await expectAccessible(page);

    await page.getByRole("link", { name: "Overview" }).click();
    await page.getByText("by 1 import").waitFor();
    await expectAccessible(page);
  });

  it("shows the sum and the warnings, and undoes after asking", async () => {
    await send("orders", "first.csv", "id,day\n1,2026-01-31\n", "key=id&wait=true");
    const id = await send(
      "orders",
      "second.csv",
      "id,day\n1,2026-02-01\n2,2026-02-02\n2,2026-02-03\n3,soon\n",
      "wait=true",
    );
    const viewer = await app.open(`/imports/${id}`, { role: "viewer" });
    expect(await viewer.getByRole("figure").textContent()).toBe("Read4=Inserted1+Updated1+Duplicates1+Rejected1");
    await viewer.getByText("Done, with warnings").waitFor();
    expect(await viewer.getByRole("button", { name: "Undo" }).count()).toBe(0);

    const page = await app.open(`/imports/${id}`, { role: "operator" });
    await page.getByRole("button", { name: "Undo" }).click();
    await page.getByText("1 row is removed from orders at once, and 1 row that it replaced is restored").waitFor();
    await page.getByRole("button", { name: "Undo the import" }).click();
    await page.getByText("Undone by operator").waitFor();
  });

  it("says what an import waits for, and cancels and retries it", async () => {
    const { url, release } = await stalledService();
    const lookups = [{ match: "ip", add: { city: "city" }, from: { type: "http", url } }];
    await app.cli("dataset", "apply", app.installation.file("d.json", JSON.stringify({ name: "visits", lookups })));
    const slow = await send("visits", "slow.csv", "ip\na\n");
    await send("visits", "next.csv", "ip\nb\n");

    const page = await app.open("/imports", { role: "operator" });
    await page.getByLabel("Dataset").selectOption("visits");
    await page.getByRole("tab", { name: "Running 1" }).waitFor();
    await page.getByRole("tab", { name: "Waiting 1" }).click();
    await page.getByText(`Waits for import ${slow} into the same dataset.`).waitFor();
    await page.waitForURL(
      (address) => address.search.includes("state=queued") && address.search.includes("dataset=visits"),
    );
    await expectAccessible(page);

    await page.getByRole("link", { name: "next.csv" }).click();
    await confirm(page, "Cancel", "Cancel the import");
    await confirm(page, "Retry", "Retry the import");
    await page.getByText(`Waits for import ${slow}`).waitFor();
    release();
    await page.getByRole("link", { name: "Explore its rows" }).waitFor();
    expect(await page.locator("main ol").last().innerText()).toMatch(
      /Waiting.*Cancelled.*Retried.*Loading rows.*Done/s,
    );
  });

  it("names the command line in the reader's language", async () => {
    const [{ id }] = await app.cli("import", app.installation.file("a.csv", "n\n1\n"), "--into", "typed");
    for (const address of [`/imports/${id}`, "/imports?dataset=typed", "/settings/audit?search=typed"]) {
      const page = await app.open(address, { locale: "zh-CN" });
      await page.getByText("命令行", { exact: true }).waitFor();
    }
  });

  it("tells a page past the end from an empty list", async () => {
    await send("few", "one.csv", "n\n1\n", "wait=true");
    const page = await app.open("/imports?dataset=few&page=2");
    await page.getByText("This page is past the end").waitFor();
    await page.getByRole("button", { name: "Previous page" }).click();
    await page.getByRole("link", { name: "one.csv" }).waitFor();
  });

  it("explains a failure in the reader's language, and an import that does not exist", async () => {
    const id = await send("orders", "empty.csv", "", "wait=true");
    const [{ error }] = await app.cli("imports", "show", id);
    const page = await app.open(`/imports/${id}`, { locale: "zh-CN" });
    await page.getByText(error.messageZh).waitFor();
    await page.goto("/imports/999");
    await page.getByRole("link", { name: "返回概览" }).waitFor();
  });

  it("keeps a failure red until it is dismissed, which outlasts an ended session", async () => {
    const id = await send("orders", "junk.csv", "id,day\n7,never\n", "wait=true");
    const page = await app.open("/", { role: "operator" });
    const failure = page.getByRole("listitem").filter({ hasText: "junk.csv" });
    const reopen = failure.getByRole("link", { name: "Fix and import again" });
    expect(await reopen.getAttribute("href")).toBe(`/upload?import=${id}`);

    // The session ends between the click and its request.
    await page.route(
      "**/dismiss",
      (route) =>
        page
          .context()
          .clearCookies()
          .then(() => route.fulfill({ status: 401 })),
      { times: 1 },
    );
    await page.evaluate(() => (window.isSamePage = true));
    await failure.getByRole("button", { name: "Dismiss" }).click();
    await page.getByRole("dialog", { name: "Your session has ended" }).waitFor();
    await expectAccessible(page);
    await page.keyboard.type("operator@example.com");
    await page.keyboard.press("Tab");
    await page.keyboard.type(`${password}\n`);
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await failure.waitFor({ state: "detached" });
    expect(await page.evaluate(() => window.isSamePage)).toBe(true);
    await page.goto(`/imports/${id}`);
    await page.getByText("Failed, no action needed").waitFor();
  });
});
