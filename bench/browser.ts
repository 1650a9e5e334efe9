import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";
import type { Installation } from "@/test/support/installation";
import { chromiumPath } from "@/test/support/programs";
import { startWebServer } from "@/test/support/web-server";
import { type Sample, writeLogs } from "./data";
import { compare, heading, median, mediansInTurns, report, seconds, settle } from "./measure";
import { assertHolds, discard, inFresh, type Rig, type StoreName, stores, timeImport } from "./rig";

const TURNS = 21;
const READING_MS = 300;

async function signIn(browser: Browser, installation: Installation): Promise<Page> {
  const { url, signedInAs } = await startWebServer(installation);
  const [name, value] = (await signedInAs("admin")).cookie.split("=") as [string, string];
  const context = await browser.newContext({ baseURL: url, locale: "en-US", timezoneId: "UTC" });
  await context.addCookies([{ name, value, url }]);
  context.setDefaultTimeout(60_000);
  return context.newPage();
}

/** Gives the seconds from choosing the file to its preview, to the upload's end and to done. */
async function upload(page: Page, { file }: Sample): Promise<number[]> {
  await page.goto("/upload", { waitUntil: "networkidle" });
  await settle(file);
  const start = performance.now();
  const steps: number[] = [];
  const endStep = (): number => steps.push((performance.now() - start) / 1000);
  await page.locator("input[type=file]").setInputFiles(file);
  await page.getByTitle("Change duration", { exact: true }).waitFor();
  endStep();
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.waitForURL(/\/imports\/\d+$/);
  endStep();
  // Playwright's own wait looks only twice a second.
  await page.waitForFunction(() => /^Done$/m.test(document.querySelector("main")!.innerText), null, { polling: 50 });
  endStep();
  return steps;
}

/** Runs in the page: from the click to the frame that shows other rows. */
async function turnPage(button: HTMLElement): Promise<number> {
  const firstRow = (): string | null | undefined => document.querySelector("tbody tr[aria-rowindex]")?.textContent;
  const [before, start] = [firstRow(), performance.now()];
  button.click();
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - start > 10_000) throw new Error(`The first row is still ${firstRow()}.`);
  } while (!firstRow() || firstRow() === before);
  return (performance.now() - start) / 1000;
}

async function explore(store: StoreName, page: Page, { rows }: Sample): Promise<void> {
  const lastRow = page
    .getByText(String(rows), { exact: true })
    .or(page.getByText(rows.toLocaleString("en"), { exact: true }));
  const opening = await seconds(() => page.goto("/explore?dataset=logs").then(() => lastRow.first().waitFor()));
  report(`${store}, opening the explorer`, opening);
  const turns: number[] = [];
  while (turns.length < TURNS) {
    await sleep(READING_MS);
    turns.push(await page.getByRole("button", { name: "Next page" }).evaluate(turnPage));
  }
  await page.waitForURL((url) => url.searchParams.get("page") === String(TURNS + 1));
  report(`${store}, a page turn (median)`, median(turns));
}

export async function inBrowser(rig: Rig): Promise<void> {
  heading("A CSV file of 5M rows in Chromium, against the command (median of 3, in turns)");
  const sample = writeLogs(rig.file("logs.csv"), { rows: rig.scaled(5e6) });
  const browser = await chromium.launch({ executablePath: chromiumPath });
  try {
    for (const store of stores) {
      const runs: number[][] = [];
      const throughBrowser = (): Promise<number> =>
        inFresh(rig, store, async (installation) => {
          const page = await signIn(browser, installation);
          runs.push(await upload(page, sample));
          await assertHolds(installation, "logs", sample);
          if (runs.length === 1) await explore(store, page, sample);
          await page.context().close();
          return runs.at(-1)!.at(-1)!;
        });
      const [done, command] = await mediansInTurns(
        throughBrowser,
        async () => (await timeImport(rig, store, sample)).time,
      );
      for (const [index, step] of ["its preview", "the upload's end"].entries())
        report(`${store}, from choosing the file to ${step}`, median(runs.map((steps) => steps[index]!)));
      compare(`${store}, from choosing the file to done`, done!, command!, { slower: 1.4 });
    }
  } finally {
    await browser.close();
  }
  discard(sample);
}
