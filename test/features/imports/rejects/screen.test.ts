import { expect, it } from "vitest";
import { describeInBrowser, expectAccessible } from "../../../support/browser";
import { servers } from "../../../support/stores";

describeInBrowser(
  "the rejects screen",
  (app) => {
    const file = (name, text) => app.installation.file(name, text);
    const definition = { name: "stock", columns: [{ name: "qty", type: "integer" }], read: { maxRejects: "100%" } };

    it("shows cells and their commonest values, and lets only an operator correct or dismiss", async () => {
      await app.cli("dataset", "apply", file("stock.json", JSON.stringify(definition)));
      await app.cli("import", file("stock.csv", "item,qty\ntea,1\npot,two\ncup,two\njug,few\n"), "--into", "stock");

      const viewer = await app.open("/rejects?dataset=stock", { role: "viewer" });
      const values = viewer.getByRole("list", { name: "Most common values" });
      expect(await values.textContent()).toBe("qtytwo2qtyfew1");
      expect(await viewer.getByRole("table").getByRole("button").count()).toBe(0);

      const page = await app.open("/rejects?dataset=stock", { role: "operator" });
      await page.getByRole("button", { name: "Fix line 3" }).click();
      await expectAccessible(page);
      await page.getByRole("textbox", { name: "qty" }).fill("2");
      await page.keyboard.press("Enter");
      await page.getByText("1 record was imported.").waitFor();
      await page.getByRole("button", { name: "Dismiss line 4" }).click();
      await page.getByRole("dialog").getByRole("button", { name: "Dismiss" }).click();
      await page.getByText("cup").waitFor({ state: "detached" });
      await page.getByLabel("Show as text").click();
      await page.getByText("jug,few").waitFor();
      expect(await app.cli("imports", "dismiss", "1", "4", "5")).toEqual([{ dismissed: 1 }]);
      const [{ rows }] = await app.cli("query", "stock");
      expect(rows.map(({ item, qty }) => `${item} ${qty}`).sort()).toEqual(["pot 2", "tea 1"]);
    });

    it("is emptied from its last page by keyboard alone, replays once for a double click, and ends the warning", async () => {
      const text = `item,qty\ntea,1\n${Array.from({ length: 10 }, (_, n) => `pot,x${n}\n`).join("")}cup,last\n-- end,of,file --\n`;
      await app.cli("dataset", "apply", file("shelf.json", JSON.stringify({ ...definition, name: "shelf" })));
      const [{ id }] = await app.cli("import", file("shelf.csv", text), "--into", "shelf");
      const page = await app.open(`/imports/${id}`, { role: "operator" });
      await page.getByText("Done, with warnings").waitFor();
      async function press(name) {
        const button = page.getByRole("button", { name, exact: true });
        await button.waitFor();
        for (let tabs = 0; !(await button.evaluate((element) => element === document.activeElement)); tabs++) {
          expect(tabs).toBeLessThan(80);
          await page.keyboard.press("Tab");
        }
        await page.keyboard.press("Enter");
      }
      await press("Next page");
      await press("Dismiss line 14");
      await press("Dismiss");
      await page.getByText("11 records could not be read").waitFor();
      await press("Fix line 13");
      await page.keyboard.press("Control+a");
      await page.keyboard.type("5\n");
      await page.getByRole("cell", { name: "x0" }).waitFor();

      await page.getByRole("button", { name: "Replay" }).dblclick();
      await page.getByText("No record was imported.").waitFor();
      const call = async (path, json) =>
        (await app.request(`/api${path}`, { headers: await app.signedInAs("operator"), json })).json();
      expect((await call(`/monitor/imports/${id}`)).replays).toHaveLength(2);

      await call(`/imports/${id}/rejects/dismiss`, { rows: [3, 4, 5, 6, 7, 8, 9, 10, 11] });
      await page.getByLabel("Show as text").click();
      await press("Dismiss line 12");
      await press("Dismiss");
      await page.getByText("No open rejects").waitFor();
      await page
        .getByText(/with warnings|could not be read|No record was/)
        .first()
        .waitFor({ state: "detached" });
    });
  },
  servers,
);
