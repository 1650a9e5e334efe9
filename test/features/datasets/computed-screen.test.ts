import { expect, it } from "vitest";
import { describeInBrowser, expectAccessible } from "../../support/browser";

describeInBrowser("the form for computed columns", (app) => {
  it("writes the common expressions, shows their results, and saves one", async () => {
    const file = app.installation.file("input.csv", "code,n\nab-1234-5678,3\n");
    await app.cli("import", file, "--into", "shaped");
    const page = await app.open("/datasets/shaped?tab=columns");
    await page.getByRole("button", { name: "Compute code" }).click();
    const results = page.getByRole("table", { name: "Result of the trial" });
    for (const [recipe, fields, result] of [
      ["replace", { Find: "-", "Replace with": "'" }, "ab'1234'5678"],
      ["extract", { "Or by regular expression": "-(\\d+)" }, "1234"],
      ["map", { "One old = new on each line": "ab-1234-5678 = known" }, "known"],
      ["mask", {}, "ab-****5678"],
      ["hash", {}, /^[\da-f]{64}$/],
      ["default", { "Default value": "none" }, "ab-1234-5678"],
      ["arithmetic", { "Of the column": "n", "Number or column": "1.5" }, "4.5"],
      ["case", { "Of the column": "code" }, "AB-1234-5678"],
    ] as const) {
      await page.getByLabel("Change", { exact: true }).selectOption(recipe);
      for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
      await results
        .locator("td:last-child")
        .and(page.getByText(result, { exact: true }))
        .waitFor();
    }
    await expectAccessible(page);
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.getByRole("button", { name: "Discard" }).waitFor({ state: "detached" });
    const [{ columns }] = await app.cli("dataset", "show", "shaped");
    expect(columns[0].expression).toBe('upper("code")');

    await page.getByLabel("Expression", { exact: true }).fill("code * 2");
    await page.getByText(/cannot work/).waitFor();
  });
});
