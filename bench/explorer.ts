import { chromium } from "playwright-core";
import { chromiumPath } from "@/test/support/programs";
import { services } from "./data";
import { median } from "./measure";
import type { Web } from "./web";

const FACETS = ["level", "service", "status", "path"];
const FACET_LISTS = "section [aria-busy] > ul[aria-label]";

/** Runs in the page: from the next Enter to the frame in which every facet has new values and nothing is busy. */
function timeNextSearch(selector: string): { time: Promise<number> } {
  const texts = (): Array<string | null> => [...document.querySelectorAll(selector)].map((list) => list.textContent);
  const before = texts();
  const isDone = (): boolean =>
    texts().filter((text, index) => text !== before[index]).length === before.length &&
    !document.querySelector("[aria-busy=true]");
  async function time(): Promise<number> {
    const { timeStamp } = await new Promise<Event>((resolve) =>
      addEventListener("keydown", resolve, { capture: true, once: true }),
    );
    while (!isDone()) {
      await new Promise(requestAnimationFrame);
      if (performance.now() - timeStamp > 60_000) throw new Error(`The facets still show ${texts().join(" | ")}.`);
    }
    return (performance.now() - timeStamp) / 1000;
  }
  return { time: time() };
}

/** The median seconds in the explorer from Enter on a new filter until its rows and four open facets are shown. */
export async function searchInBrowser({ url, headers }: Web, dataset: string): Promise<number> {
  const browser = await chromium.launch({ executablePath: chromiumPath });
  try {
    const page = await browser.newPage({ baseURL: url, extraHTTPHeaders: headers, locale: "en-US" });
    await page.goto(`/explore?dataset=${dataset}&facets=${FACETS.join()}`);
    await page
      .locator(FACET_LISTS)
      .nth(FACETS.length - 1)
      .waitFor();
    const filter = page.getByRole("combobox", { name: "Filter" });
    const times: number[] = [];
    for (const service of services) {
      await filter.fill(`service:${service} status:>=301 `);
      await page.waitForLoadState("networkidle");
      const search = await page.evaluateHandle(timeNextSearch, FACET_LISTS);
      await filter.press("Enter");
      times.push(await search.evaluate(({ time }) => time));
    }
    return median(times);
  } finally {
    await browser.close();
  }
}
