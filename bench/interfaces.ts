import assert from "node:assert/strict";
import { createWriteStream, openAsBlob, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Page } from "playwright-core";
import type { Installation } from "@/test/support/installation";
import { command } from "./rig";
import type { Web } from "./web";

/** One way to use Millrace. Each call returns once a person would see its result. */
export interface Interface {
  import(dataset: string, file: string): Promise<unknown>;
  page(dataset: string, sort?: string): Promise<unknown>;
  summary(dataset: string, by: string, measure: string): Promise<unknown>;
  sql(statement: string): Promise<unknown>;
  export(dataset: string, sort: string): Promise<unknown>;
}

export function commands(installation: Installation, output: string): Interface {
  const run = (...args: string[]): Promise<unknown> => command(installation, ...args);
  return {
    import: (dataset, file) => run("import", file, "--into", dataset),
    page: (dataset, sort) => run("query", dataset, ...(sort ? [`--sort=${sort}`] : [])),
    summary: (dataset, by, measure) => run("summary", dataset, "--by", by, "--measure", measure),
    sql: (statement) => run("sql", statement),
    export: (dataset, sort) => run("export", dataset, `--sort=${sort}`, "--output", output).then(() => rmSync(output)),
  };
}

export function requests({ api }: Web, output: string): Interface {
  return {
    async import(dataset, file) {
      const body = await openAsBlob(file);
      const { imports } = await api("POST /datasets/:dataset/imports", { dataset, wait: true }, { body });
      assert.equal(imports[0]!.state, "done", imports[0]!.error?.message);
    },
    page: (dataset, sort) => api("GET /datasets/:dataset/rows", { dataset, sort }),
    summary: (dataset, by, measure) => api("GET /datasets/:dataset/summary", { dataset, by: [by], measure: [measure] }),
    sql: (statement) => api("POST /sql", { statement }),
    async export(dataset, sort) {
      await pipeline((await api("GET /datasets/:dataset/export", { dataset, sort })).body!, createWriteStream(output));
      rmSync(output);
    },
  };
}

/** Each time includes opening the screen. */
export function screens(page: Page): Interface {
  async function openRows(dataset: string, sort: string = ""): Promise<void> {
    await page.goto(`/explore?dataset=${dataset}&sortBy=${sort}`);
    // Playwright's own wait looks only twice a second.
    await page.waitForFunction(() => document.querySelector("tbody tr[aria-rowindex]"));
  }
  const untilShown = (pattern: RegExp): Promise<unknown> =>
    page.waitForFunction((text) => text.test(document.querySelector("main")!.innerText), pattern, { polling: 50 });
  return {
    async import(dataset, file) {
      await page.goto(`/upload?dataset=${dataset}`, { waitUntil: "load" });
      await page.locator("input[type=file]").setInputFiles(file);
      await page.waitForFunction(() => document.querySelector("main tbody td"));
      await page.getByRole("button", { name: "Import", exact: true }).click();
      await page.waitForURL(/\/imports\/\d+$/);
      await untilShown(/^Done$/m);
    },
    page: openRows,
    async summary(dataset, by, measure) {
      await page.goto(`/explore?dataset=${dataset}&view=summary&by=${by}&measures=${measure}`);
      await page.waitForFunction(() => document.querySelector("table[aria-label=Summary] tbody td"));
    },
    async sql(statement) {
      await page.goto("/sql");
      await page.getByRole("textbox", { name: "Statement" }).fill(statement);
      await page.getByRole("button", { name: "Run" }).click();
      await untilShown(/ rows? in /);
    },
    async export(dataset, sort) {
      await openRows(dataset, sort);
      await page.getByRole("button", { name: "Export" }).click();
      const started = page.waitForEvent("download");
      await page.getByRole("menuitem", { name: "CSV" }).first().click();
      assert.equal(await (await started).failure(), null);
    },
  };
}
