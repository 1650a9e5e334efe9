import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { workbookOf, zipOf } from "../../../formats/workbook";
import { describeInBrowser, expectAccessible, whenInteractive } from "../../../support/browser";
import { hasPrograms } from "../../../support/programs";
import { password } from "../../../support/web-server";
import { startNginx } from "./nginx";

function choose(page, files: Record<string, string | Buffer>) {
  const chosen = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "text/csv",
    buffer: Buffer.from(text),
  }));
  return page.locator("input[type=file]").setInputFiles(chosen);
}

/** Drags files in from outside the browser, as the system does. Gives the function that lets go of them. */
async function dragIn(page, files: string[]) {
  const session = await page.context().newCDPSession(page);
  const send = (type: string) =>
    session.send("Input.dispatchDragEvent", {
      type,
      x: 700,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  await send("dragEnter");
  await send("dragOver");
  return () => send("drop");
}

/** Keeps the requests to an address from the server, until the function that it gives is called. */
async function hold(page, address: string) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(address, (route) => held.then(() => route.continue()));
  return release;
}

/** A file of two requests. Its second is held until `release`, and `offsets` has where each request began. */
async function chooseBig(app, page, name: string) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const offsets: number[] = [];
  await page.route("**/api/uploads/*", async (route) => {
    const isPatch = route.request().method() === "PATCH";
    if (isPatch && offsets.push(Number(route.request().headers()["upload-offset"])) === 2)
      return held.then(() => route.abort());
    return route.continue();
  });
  const file = app.installation.file(`${name}.csv`, `${name},${name}_note\n${`1,${"x".repeat(997)}\n`.repeat(9000)}`);
  await page.locator("input[type=file]").setInputFiles(file);
  await page.getByTitle(`Change ${name}_note`, { exact: true }).waitFor();
  await expect.poll(() => offsets.length, { timeout: 20_000 }).toBe(2);
  return { file, offsets, release };
}

async function signIn(page) {
  await page.getByLabel("Email").fill("operator@example.com");
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
}

async function tabTo(page, control) {
  await control.click({ trial: true });
  for (let presses = 0; presses < 80; presses++) {
    if (await control.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`The Tab key does not reach ${control}.`);
}

/** Tall enough for a whole page of rows: the explorer draws only those in view. */
const viewport = { width: 1280, height: 2600 };
const button = (page, name: string) => page.getByRole("button", { name, exact: true });

describeInBrowser("the upload wizard", (app) => {
  const call = async (path: string, init = {}) =>
    (await app.request(`/api${path}`, { headers: await app.signedInAs("operator"), ...init })).json();
  const load = async (dataset: string, body: string) =>
    (await call(`/datasets/${dataset}/imports?file=first.csv&wait=true`, { method: "POST", body })).imports[0];
  const states = async (dataset: string) =>
    (await call(`/imports?dataset=${dataset}`)).imports.map(({ state }) => state);

  it("applies one file's answer only to files that leave the same question open", async () => {
    const page = await app.open("/upload?dataset=batch", { role: "operator" });
    await choose(page, {
      "a.csv": "day,ref\n03/02/2026,a\n",
      "b.csv": "day,ref\n04/05/2026,b\n04/25/2026,c\n",
      "c.csv": "day,ref\n06/07/2026,d\n",
    });
    await page.getByRole("button", { name: /^Day/ }).click();
    await button(page, "Import 3 files").click();
    await page.waitForURL(/\/imports\?dataset=batch$/);
    await expect.poll(() => states("batch"), { timeout: 20_000 }).toEqual(["done", "done", "done"]);
    const [{ rows }] = await app.cli("query", "batch");
    expect(Object.fromEntries(rows.map(({ ref, day }) => [ref, day]))).toEqual({
      a: "2026-02-03",
      b: "2026-04-05",
      c: "2026-04-25",
      d: "2026-07-06",
    });
  });

  it("takes a file in, and the explorer pages across a month's edge", async () => {
    // Hourly from 29 January, so that February begins in the middle of the second page.
    const hours = Array.from({ length: 140 }, (_, i) =>
      new Date(Date.UTC(2026, 0, 29, i)).toISOString().slice(0, 16).replace("T", " "),
    );
    const page = await app.open("/upload", { role: "operator", timezoneId: "Asia/Shanghai", viewport });
    await choose(page, {
      "Orders 2026.csv": `Shop report\nat;ref;junk\n${hours.map((at, i) => `${at};order-${i};x\n`).join("")}`,
    });
    await page.getByText("Shop report").waitFor();
    expect(await page.getByLabel("Time zone").inputValue()).toBe("Asia/Shanghai");

    await page.getByTitle("Change ref", { exact: true }).click();
    await page.getByRole("dialog").getByLabel("Name").fill("reference");
    await button(page, "Apply").click();
    await page.getByTitle("Change reference", { exact: true }).waitFor();
    await page.getByTitle("Change junk", { exact: true }).click();
    await button(page, "Leave out").click();
    await page.getByTitle("Change junk", { exact: true }).waitFor({ state: "detached" });
    await button(page, "Reading settings").click();
    await expectAccessible(page);
    await button(page, "Import").click();
    await page.waitForURL(/\/imports\/\d+$/);
    await page.getByText("Done", { exact: true }).first().waitFor();

    await page.goto("/explore?dataset=orders");
    await whenInteractive(page);
    await page.getByText("order-139", { exact: true }).waitFor();
    await button(page, "Next page").click();
    await page.getByText("order-89", { exact: true }).waitFor();
    const shown = await page.getByText(/^order-\d+$/).allTextContents();
    expect(shown).toEqual(Array.from({ length: 50 }, (_, i) => `order-${89 - i}`));
    expect(await page.getByRole("row").filter({ hasText: "order-71" }).textContent()).toMatch(/2026-01-31 23:00/);
    expect((await app.cli("query", "orders"))[0].columns.map(({ name }) => name)).toEqual(["at", "reference"]);
  });

  it("needs one click for files that fit, and asks what a file cannot settle", async () => {
    await app.cli(
      "import",
      app.installation.file("first.csv", "day,item,price\n2026-03-01,tea,5\n"),
      "--into",
      "sales",
    );
    const page = await app.open("/upload", { role: "operator" });
    await choose(page, {
      "a.csv": "item,day,price\nrice,2026-03-02,6\n",
      "b.csv": "day,item,price\n2026-03-03,pot,7\n",
    });
    await page.getByText("The file fits sales.").waitFor();
    await button(page, "Import 2 files").click();
    await page.waitForURL(/\/imports\?dataset=sales/);
    await expect.poll(() => states("sales"), { timeout: 20_000 }).toEqual(["done", "done", "done"]);

    await page.goto("/upload?dataset=sales");
    await whenInteractive(page);
    await choose(page, { "c.csv": "day,item,cost\n04/03/2026,cup,8\n" });
    await page.getByRole("combobox", { name: "cost" }).selectOption("price");
    expect(await button(page, "Import").isDisabled()).toBe(true);
    await button(page, "Apply").click();
    await page.getByRole("button", { name: /^Day first/ }).click();
    await page.getByRole("cell", { name: "2026-03-04" }).waitFor();
    await button(page, "Import").click();
    await expect
      .poll(async () => (await app.cli("query", "sales"))[0].rows[0], { timeout: 20_000 })
      .toMatchObject({ day: "2026-03-04", price: "8" });
  });

  it("takes dropped files in the order of their names, and no folder", async () => {
    const [ten, two] = [10, 2].map((n) => app.installation.file(`parts ${n}.csv`, `part,pieces\nbolt,${n}\n`));
    const page = await app.open("/upload", { role: "operator" });
    const drop = await dragIn(page, [ten, path.dirname(ten), two]);
    await page.locator(".border-dashed.border-accent").waitFor();
    await drop();
    await button(page, "Import 2 files").click();
    await expect.poll(() => states("parts"), { timeout: 20_000 }).toEqual(["done", "done"]);
    expect((await app.cli("query", "parts"))[0].rows.map(({ pieces }) => pieces)).toEqual(["2", "10"]);
  });

  it("proposes a dataset for each kind of file, and imports one alone, once for a double click", async () => {
    const page = await app.open("/upload", { role: "operator" });
    const requests: string[] = [];
    page.on(
      "request",
      (request) => request.headers()["next-action"] && requests.push(request.postDataJSON()[0].dataset),
    );
    await choose(page, { "a.csv": "%PDF-1.4", "cats.csv": "cat,lives\nTom,9\n", "dogs.csv": "dog,tricks\nRex,3\n" });
    await page.getByRole("button", { name: /^dogs.csv.*dogs$/ }).waitFor();
    await button(page, "Remove a.csv").click();
    await page.getByText("cats starts with 2 columns.").waitFor();
    await button(page, "Import 2 files").click({ trial: true });
    await button(page, "Import this file only").dblclick();
    await page.getByText("cats.csv is being imported into cats").first().waitFor();
    await page.getByText("dogs starts with 2 columns.").waitFor();
    await button(page, "Import").dblclick();
    await page.waitForURL(/\/imports$/);
    await expect
      .poll(async () => [await states("cats"), await states("dogs")], { timeout: 20_000 })
      .toEqual([["done"], ["done"]]);
    expect(requests).toEqual(["cats", "dogs"]);
  });

  it("asks about a zip's second file and a workbook's sheets before anything starts, also after a reload", async () => {
    const page = await app.open("/upload", { role: "operator" });
    const sheets = {
      Jan: [
        ["guest", "nights"],
        ["Ann", 1],
      ],
      Feb: [
        ["guest", "nights"],
        ["Bob", 2],
      ],
    };
    await choose(page, {
      "fares.zip": zipOf([
        ["fares 1.csv", "line,fare\nA,1\n"],
        ["fares 2.csv", "line,ticket\nB,2\n"],
      ]),
      "stays.xlsx": workbookOf(sheets),
    });
    await page.getByText("2 other files need your answer.").waitFor();
    expect(await button(page, "Import 3 files").isDisabled()).toBe(true);
    await button(page, "Go to fares.zip › fares 2.csv").click();
    await page.getByRole("combobox", { name: "ticket" }).selectOption("fare");
    await button(page, "Apply").click();
    await button(page, "Go to stays.xlsx").click();
    await button(page, "Both sheets").click();
    await expect.poll(() => page.getByText("Ready", { exact: true }).count(), { timeout: 20_000 }).toBe(4);
    await page.reload();
    await button(page, "Import 4 files").click();
    await page.waitForURL(/\/imports$/);
    const column = async (dataset, name) =>
      (await call(`/datasets/${dataset}/rows`)).rows.map((row) => row[name]).sort();
    await expect
      .poll(async () => [await column("fares", "fare"), await column("stays", "guest")], { timeout: 20_000 })
      .toEqual([
        ["1", "2"],
        ["Ann", "Bob"],
      ]);
  });

  it("gets past a link's unusable name and an ended session, and does not say that a repeat fits", async () => {
    const text = "town,people\nAlba,1\nBree,2\nCork,3\n";
    const first = await load("my_towns", text);
    const page = await app.open("/upload?dataset=MY%20towns", { role: "operator" });
    await choose(page, { "same.csv": text });
    await button(page, "Use MY_towns").click();
    await page.getByText("my_towns has this file already").waitFor();
    expect(await button(page, "Import").isDisabled()).toBe(true);
    await button(page, "Remove it from the list").click();
    await choose(page, { "fixed.csv": text.replace("3", "4") });
    await button(page, "Use MY_towns").click();
    await button(page, `Replace import ${first.id}`).click();
    await page.getByText("The file fits my_towns.").waitFor();
    await page.context().clearCookies();
    await button(page, "Import").click();
    await page.getByText("Your session has ended").waitFor();
    await signIn(page);
    await expect.poll(() => states("my_towns"), { timeout: 20_000 }).toEqual(["done", "undone"]);
  });

  it("reopens an import that failed elsewhere at its question, by keyboard alone", async () => {
    const failed = await load("visits", "day,who\n03/02/2026,Ann\n");
    const page = await app.open(`/imports/${failed.id}`, { role: "operator" });
    const sent: string[] = [];
    page.on("request", (request) => request.method() === "PATCH" && sent.push(request.url()));
    const press = (control) => tabTo(page, control).then(() => page.keyboard.press("Enter"));
    await press(page.getByRole("link", { name: "Fix and import again" }));
    await press(page.getByRole("button", { name: /^Day first/ }));
    await press(page.getByTitle("Change who", { exact: true }));
    await tabTo(page, page.getByRole("dialog").getByLabel("Name"));
    await page.keyboard.press("Control+A");
    await page.keyboard.type("visitor\n");
    await page.getByTitle("Change visitor", { exact: true }).waitFor();
    await press(button(page, "Import"));
    await page.waitForURL(`/imports/${failed.id}`);
    await expect.poll(() => states("visits"), { timeout: 20_000 }).toEqual(["done"]);
    expect((await call("/datasets/visits/rows")).rows).toMatchObject([{ day: "2026-02-03", visitor: "Ann" }]);
    expect(sent).toEqual([]);
  });

  it("keeps a file that is added while the others are being queued", async () => {
    const page = await app.open("/upload", { role: "operator" });
    await choose(page, { "early.csv": "bird,worms\nlark,1\n" });
    const release = await hold(page, "**/upload");
    await button(page, "Import").click();
    await choose(page, { "late.csv": "owl,mice\nbarn,2\n" });
    release();
    await page.getByText("late starts with 2 columns.").waitFor({ timeout: 10_000 });
    await expect.poll(() => states("early"), { timeout: 20_000 }).toEqual(["done"]);
  });

  it("uploads into the dataset on whose page it was asked for", async () => {
    await app.cli("dataset", "apply", app.installation.file("d.json", '{"name": "仓库"}'));
    const page = await app.open(`/datasets/${encodeURIComponent("仓库")}`, { role: "operator" });
    await page.getByRole("link", { name: "Upload files" }).click();
    await page.getByText("Drop files here").waitFor();
    await choose(page, { "export.csv": "shelf,boxes\nA,1\n" });
    expect(await page.getByText("starts with 2 columns.").innerText()).toBe("仓库 starts with 2 columns.");
  });

  it("swaps an earlier import for a mended copy", async () => {
    const [first] = await app.cli(
      "import",
      app.installation.file("m.csv", "item,n\ntea,1\npot,2\n"),
      "--into",
      "stock",
    );
    const page = await app.open("/upload?dataset=stock", { role: "operator" });
    await choose(page, { "mended.csv": "item,n\ntea,1\npot,2\ncup,3\n" });
    await page.getByLabel("Earlier imports").selectOption(String(first.id));
    await button(page, "Import").click();
    await expect.poll(() => states("stock"), { timeout: 20_000 }).toEqual(["done", "undone"]);
    expect((await app.cli("query", "stock"))[0].total).toBe(3);
  });

  it("resumes an upload on another page, after being offline and signed out, and starts the files that pass", async () => {
    const page = await app.open("/upload", { role: "operator" });
    const { offsets, release } = await chooseBig(app, page, "big");
    await choose(page, { "renamed.csv": "big,remark\n2,y\n" });
    await button(page, "Import 2 files").click();
    await page.getByText("The import starts when the upload ends").waitFor();
    await page.getByRole("link", { name: "Datasets", exact: true }).click();
    await page.waitForURL("/datasets");
    await page.getByRole("link", { name: /^Uploading/ }).waitFor();
    await page.context().setOffline(true);
    release();
    await page.getByRole("link", { name: "Upload: waiting for the server" }).waitFor();
    await page.context().clearCookies();
    await page.context().setOffline(false);
    await page.getByText("Your session has ended").waitFor();
    await signIn(page);
    await page.getByText("big.csv is being imported into big").first().waitFor();
    await page.getByRole("link", { name: "A file needs your answer" }).waitFor();
    expect(offsets).toEqual([0, offsets[1], offsets[1], 0]);
    await expect.poll(() => states("big"), { timeout: 20_000 }).toEqual(["done"]);
    expect((await call("/datasets/big/rows?size=1")).total).toBe(9000);
  });

  it.skipIf(!hasPrograms(["nginx", "openssl"], "install Debian's nginx-light and openssl"))(
    "uploads through nginx with TLS, across a reload and a restart of the proxy",
    async () => {
      await app.signedInAs("operator");
      const nginx = await startNginx(app.installation.home, app.url);
      onTestFinished(nginx.stop);
      const page = await app.open("/upload", { role: null, baseURL: nginx.url, ignoreHTTPSErrors: true });
      await signIn(page);
      await page.waitForURL(`${nginx.url}/upload`);
      await whenInteractive(page);
      const { file, offsets } = await chooseBig(app, page, "far");
      await button(page, "Import").click();
      page.once("dialog", (dialog) => dialog.accept());
      await page.reload();
      await button(page, "Choose the file again").waitFor();
      await nginx.stop();
      await page.locator("input[type=file]").last().setInputFiles(file);
      await page.getByText("Uploads and imports resume by themselves").waitFor();
      await nginx.start();
      await page.waitForURL(/\/imports\/\d+$/);
      expect(offsets).toEqual([0, offsets[1], offsets[1]]);
      await expect.poll(async () => (await call("/datasets/far/rows?size=1")).total, { timeout: 20_000 }).toBe(9000);
    },
  );
});
