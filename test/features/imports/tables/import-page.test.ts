import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import words from "@/messages/en/monitor.json";
import { createApplication } from "../../../support/application";
import { describeInBrowser } from "../../../support/browser";
import { servers } from "../../../support/stores";
import { WRITER } from "./writable";

describe.skipIf(!servers)("an import into an attached table", () => {
  describeInBrowser("its page", (app) => {
    it.each([
      ["payment_en", "practice.sql", "payments.csv", "payer"],
      ["payment_zh", "practice.zh-CN.sql", "收款.csv", "payer · 付款方"],
    ])("offers no undo, and leads to the table's rows: %s", async (dataset, script, file, heading) => {
      const database = await createApplication(servers.mysqlUrl);
      const tables = fs.readFileSync(`examples/guides/${script}`, "utf8").split("USE practice;")[1];
      await database.sql(`${tables} GRANT ${WRITER} ON ${database.name}.* TO ${database.name}@'127.0.0.1'`);
      await app.cli("attach", dataset, "--table", "payment", "--database", database.url, "--writable");
      const [{ id }] = await app.cli("import", path.resolve("examples/guides", file), "--into", dataset);

      const page = await app.open(`/imports/${id}`);
      expect(await page.getByRole("button", { name: words.undo.button }).count()).toBe(0);
      expect(await page.getByText(words.story.months).count()).toBe(0);
      await page.getByRole("link", { name: words.story.exploreTable }).click();
      await page.getByText("49 rows", { exact: true }).waitFor();
      await page.getByRole("columnheader").getByText(heading, { exact: true }).waitFor();
    });
  });
});
