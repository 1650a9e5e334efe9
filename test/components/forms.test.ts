import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { addressParts } from "@/components/sources/form-values";
import { httpService } from "../features/lookups/http-service";
import { describeInBrowser, expectAccessible, whenInteractive } from "../support/browser";
import { createLogDatabase } from "../support/log-database";
import { runRedis } from "../support/servers";
import { servers } from "../support/stores";
import { password } from "../support/web-server";

const button = (within, name) => within.getByRole("button", { name, exact: true });
const field = (within, label) => within.getByLabel(label, { exact: true });
const question = (page) => page.getByRole("dialog", { name: "Discard your changes?" });

async function fill(within, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) await field(within, label).fill(value);
}

async function expectError(control, words: RegExp) {
  const errorOf = (element) =>
    element.ariaInvalid ? document.getElementById(element.getAttribute("aria-describedby"))!.textContent : "";
  await expect.poll(() => control.evaluate(errorOf)).toMatch(words);
}

async function save(page) {
  await button(page, "Save").click();
  await button(page, "Discard").waitFor({ state: "detached" });
}

it.each([
  ["ftp://host:2121", { protocol: "ftp", host: "host:2121" }],
  [
    " SFTP://li%40corp:p@ss%2F1@[::1]:22/in/a%20b ",
    { protocol: "sftp", user: "li@corp", password: "p@ss/1", host: "[::1]:22", path: "/in/a b" },
  ],
  ["li@host：21/a@b", { user: "li", host: "host:21", path: "/a@b" }],
  ["https://host/drop", {}],
])("takes %s, given as a source's server, apart", (given, parts) => expect(addressParts(given)).toEqual(parts));

describe.skipIf(!servers)("on MariaDB and Redis", () => {
  describeInBrowser(
    "forms",
    (app) => {
      const call = async (path, body?) => {
        const headers = {
          cookie: (await app.signedInAs("admin")).cookie,
          origin: app.url,
          "content-type": "application/json",
        };
        const reply = await app.request(`/api${path}`, {
          method: body ? "POST" : "GET",
          headers,
          body: JSON.stringify(body),
        });
        const answer = await reply.json();
        expect(answer.error).toBeUndefined();
        return answer;
      };
      const load = (dataset, lines) => app.cli("import", app.installation.file("input.csv", lines), "--into", dataset);

      it("take a pasted address, ask before a panel is closed, and offer a way out of a conflict", async () => {
        const page = await app.open("/sources");
        await button(page, "Add a source").click();
        await fill(page, { Server: "ftp://wh@127.0.0.1:1/drop", Marker: "a b", "Seconds to settle": "soon" });
        await button(page, "Save").click();
        await expectError(field(page, "Name"), /required/);
        await expectError(field(page, "Marker"), /\.CTL/);
        await expectError(field(page, "Seconds to settle"), /number/);
        await expectAccessible(page);
        await page.mouse.click(300, 400);
        await button(question(page), "Keep editing").click();
        await fill(page, { Name: "partner", "Into dataset": "partner", Marker: "", "Seconds to settle": "６" });
        await button(page, "Only on request").click();
        await button(page, "Save").click();

        await button(page, "Edit").click();
        const { status: _, ...definition } = await call("/sources/partner");
        expect(definition).toMatchObject({ url: "ftp://wh@127.0.0.1:1/drop", settleSeconds: 6 });
        for (const [choice, kept] of [
          ["Load their version", "*.txt"],
          ["Save mine anyway", "*.csv"],
        ]) {
          await field(page, "Names").fill("*.csv");
          await call("/sources", { definition: { ...definition, pattern: "*.txt" } });
          await button(page, "Save").click();
          await button(page, choice).click();
          await button(page.getByRole("dialog", { name: /their/ }), choice).click();
          await expect.poll(async () => (await call("/sources/partner")).pattern).toBe(kept);
          if (kept === "*.txt") await expect.poll(() => field(page, "Names").inputValue()).toBe(kept);
        }
      });

      it("are filled in by keyboard alone, and show the server's errors at their fields in Chinese", async () => {
        const page = await app.open("/settings", { locale: "zh-CN" });
        const { keyboard } = page;
        const hasFocus = (control) => control.evaluate((element) => element === document.activeElement);
        const invite = page.getByRole("button", { name: "邀请" });
        for (let tabs = 0; tabs < 30 && !(await hasFocus(invite)); tabs++) await keyboard.press("Tab");
        await keyboard.press("Enter");
        const email = page.getByRole("dialog").getByLabel("邮箱");
        await keyboard.type("admin\n");
        await expectError(email, /请填写邮箱地址/);
        await keyboard.type("@example.com\n");
        await expectError(email, /已有账号/);
        await keyboard.press("Escape");
        await button(page, "继续编辑").waitFor();
        await keyboard.press("Enter");
        await expect.poll(() => hasFocus(email)).toBe(true);
        await keyboard.press("End");
        await keyboard.type(".cn\n");
        await page.getByRole("dialog").getByText("/join/").waitFor();
        await keyboard.press("Escape");

        const row = page.getByRole("row", { name: /admin@example\.com\.cn/ });
        for (let tabs = 0; tabs < 30 && !(await hasFocus(row.getByRole("button"))); tabs++) await keyboard.press("Tab");
        await keyboard.press("Enter");
        await expect.poll(() => hasFocus(page.getByRole("menuitem").first())).toBe(true);
        await keyboard.press("ArrowDown");
        await expect.poll(() => hasFocus(page.getByRole("menuitem", { name: "撤回邀请" }))).toBe(true);
        await keyboard.press("Enter");
        await expect.poll(() => hasFocus(button(page, "取消"))).toBe(true);
        await keyboard.press("Tab");
        await keyboard.press("Enter");
        await page.getByText("admin@example.com.cn").first().waitFor({ state: "detached" });
      });

      it("send one request for a double click, and keep what was typed before the page's script ran", async () => {
        const page = await app.open("/sources/partner");
        const sent: string[] = [];
        page.on("request", (request) => request.method() !== "GET" && sent.push(new URL(request.url()).pathname));
        await button(page, "Pause").dblclick({ delay: 100 });
        await button(page, "Resume").waitFor();
        await page.context().clearCookies();
        let letScriptsLoad;
        const scripts = new Promise((resolve) => (letScriptsLoad = resolve));
        await page.route("**/_next/**/*.js", (route) => scripts.then(() => route.continue()));
        await page.goto("/sign-in", { waitUntil: "commit" });
        await fill(page, { Email: "admin@example.com", Password: password });
        letScriptsLoad();
        await whenInteractive(page);
        await button(page, "Sign in").evaluate((element) => (element.click(), element.click()));
        await page.waitForURL((url) => url.pathname === "/");
        expect(sent).toEqual(["/api/sources/partner/paused", "/api/auth/sign-in"]);
      });

      it("ask before a link, Back or a reload loses an edit, and rename or remove an added column", async () => {
        await load("stock", "item,n\ntea,1\n");
        const page = await app.open("/datasets");
        await page.getByRole("link", { name: "stock" }).click();
        await page.getByRole("tab", { name: "Columns" }).click();
        for (const name of ["typo", "spare"]) {
          await button(page, "Add a column").click();
          await page.getByLabel("Name of").last().fill(name);
        }
        await page.getByRole("link", { name: "Sources" }).click();
        await button(question(page), "Keep editing").click();
        await page.evaluate(() => history.back());
        await button(question(page), "Keep editing").click();
        expect(page.url()).toContain("/datasets/stock?tab=columns");
        const prompt = page.waitForEvent("dialog");
        await page.evaluate(() => void setTimeout(() => location.reload()));
        expect((await prompt).type()).toBe("beforeunload");
        await (await prompt).dismiss();
        await save(page);

        await field(page, "Name of typo").fill("n");
        await button(page, "Save").click();
        await page.getByRole("alert").filter({ hasText: /"n"/ }).waitFor();
        await field(page, "Name of typo").fill("price");
        await button(page, "Remove spare").click();
        await save(page);
        expect((await call("/datasets/stock")).columns.map(({ name }) => name)).toEqual(["item", "n", "price"]);

        await field(page, "Name of price").fill("unwanted");
        await page.evaluate(() => history.back());
        await button(question(page), "Discard changes").click();
        await page.getByRole("heading", { name: "Datasets" }).waitFor();
      });

      it("see a save through when its reply, or the connection during its job, is lost", async () => {
        const page = await app.open("/datasets/stock?tab=columns");
        await page.route("**/api/jobs/**", (route) => route.abort(), { times: 1 });
        await field(page, "Name of item").fill("article");
        await save(page);
        await field(page, "Name of article").waitFor();

        await page.route("**/api/datasets", (route) =>
          route.request().method() === "POST" ? route.fetch().then(() => route.abort()) : route.continue(),
        );
        await field(page, "Name of article").fill("goods");
        await save(page);
        await field(page, "Name of goods").waitFor();
      });

      it("take no edit while they save, as the saved values would replace it", async () => {
        const page = await app.open("/datasets/stock?tab=columns");
        let letSave;
        const saving = new Promise((resolve) => (letSave = resolve));
        await page.route("**/api/datasets", (route) => saving.then(() => route.continue()));
        await field(page, "Name of goods").fill("wares");
        await Promise.all([page.waitForRequest("**/api/datasets"), button(page, "Save").click()]);
        await field(page, "Name of price").pressSequentially("x");
        await button(page, "Add a column").click({ force: true });
        const names = () => page.getByLabel("Name of").evaluateAll((inputs) => inputs.map(({ value }) => value));
        expect(await names()).toEqual(["wares", "n", "price"]);
        letSave();
        await field(page, "Name of wares").fill("items");
        await save(page);
      });

      it("define lookups on several columns, by a Redis key and by POST", async () => {
        const prefix = randomUUID();
        await runRedis(servers.redisUrl, "SET", `${prefix}:a:1`, "5");
        const { url } = await httpService(async (_, __, request) =>
          (await text(request)) === '{"price":"5"}' ? { status: "1", band: "cheap" } : { status: "0" },
        );
        await call("/datasets", { definition: { name: "sales" } });
        const page = await app.open("/datasets/sales?tab=lookups");
        const [first, second] = [1, 2].map((number) => page.getByRole("group", { name: `Lookup ${number}` }));
        await button(page, "Add a lookup").click();
        await field(first, "In").selectOption("redis");
        await button(first, "Match on more columns").click();
        await field(first, "If not found").selectOption("reject");
        await first.getByLabel("Expected").click();
        const key = "Hash, or template of keys";
        await fill(first, {
          "Look up the column": "shop",
          "Together with the column": "sku",
          URL: servers.redisUrl,
          [key]: "prices",
          "Fill the column": "price",
          "With the field": "value",
        });
        await button(page, "Add a lookup").click();
        await field(second, "In").selectOption("http");
        await field(second, "Method").selectOption("POST");
        await fill(second, {
          "Look up the column": "price",
          URL: url.replace(/\/?\{value\}/, ""),
          Body: '{"price":{value}}',
          "Fill the column": "band",
          "With the field": "band",
          "A good reply has (optional)": '"status": "1",',
        });
        await button(page, "Try it").click();
        await expectError(field(first, key), /\{value1\}, \{value2\}/);
        await expectError(field(second, "Body"), /in quotes/);
        await field(first, key).fill(`${prefix}:{value1}:{value2}`);
        await field(second, "Body").fill('{"price":"{value}"}');
        await field(page, "Sample").fill("shop,sku\na,1\nb,2\n");
        await button(page, "Try it").click();
        await page.getByText("1 would be loaded, and 1 rejected.").waitFor();
        await page.getByRole("cell", { name: "cheap" }).waitFor();
        await expectAccessible(page);
        await save(page);
        expect((await call("/datasets/sales")).lookups).toMatchObject([
          { match: ["shop", "sku"], expected: true, from: { key: `${prefix}:{value1}:{value2}` } },
          { from: { method: "POST", okIf: { status: "1" } } },
        ]);
      });

      it("add a computed column to attached tables", async () => {
        const database = await createLogDatabase();
        const { username } = new URL(database.url);
        await database.sql(`GRANT ALL ON ${username}.* TO ${username}@'127.0.0.1'`);
        const table = { url: database.url, name: "sys_log_{yyyy}_{MM}", writable: true };
        await call("/datasets", { definition: { name: "logs", table } });
        const page = await app.open("/datasets/logs?tab=columns");
        await button(page, "Add a column").click();
        await page.getByLabel("Name of").last().fill("shout");
        for (const [column, expression] of Object.entries({ shout: "upper(shout)", operator: "shout || '!'" })) {
          await button(page, `Compute ${column}`).click();
          await field(page, "Expression").fill(expression);
        }
        await save(page);
        await load("logs", "created_at,shout\n2026-02-21 10:00:00,li\n");
        expect((await call("/datasets/logs/rows?size=1")).rows[0].operator).toBe("LI!");
      });
    },
    servers,
  );
});
