import fs from "node:fs";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect } from "vitest";
import { createInstallation } from "./installation";
import { chromiumPath, hasPrograms } from "./programs";
import { startWebServer } from "./web-server";

const HINT = "install Debian's chromium-headless-shell or chromium, or put another build on the PATH under that name";

export function assertPagesBuilt() {
  if (!fs.existsSync(".next/BUILD_ID")) throw new Error("The pages are not built: run npm run build.");
}

/**
 * Runs a suite against one built server on an empty data folder. `app` is filled in before the first test, and has all
 * that `startWebServer` gives. An error in the browser's console fails the test.
 */
export function describeInBrowser(title, suite, servers = {}) {
  if (!chromiumPath && !hasPrograms(["chromium"], HINT)) {
    console.warn(`Skipping "${title}" in the browser: ${HINT}.`);
    return describe.skip(title, () => suite({}));
  }
  return describe(title, () => {
    let browser;
    const errors = [];
    const app = {
      /** The values that a command prints with --json. */
      cli: (...args) => app.installation.json(...args),

      /** A page in a fresh browser profile, signed in with `role` unless that is null. The rest is for `newContext`. */
      async open(path, { role = "admin", ...options } = {}) {
        const viewport = { width: 1280, height: 800 };
        // A click waits for animations to end.
        const usual = { baseURL: app.url, viewport, locale: "en-US", reducedMotion: "reduce" };
        const context = await browser.newContext({ ...usual, ...options });
        if (role) {
          const [name, value] = (await app.signedInAs(role)).cookie.split("=");
          await context.addCookies([{ name, value, url: app.url }]);
        }
        const page = await context.newPage();
        page.on("pageerror", (error) => errors.push(error.message));
        page.on("console", (message) => {
          // Chromium logs every reply with an error status, which tests provoke on purpose.
          if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
            errors.push(message.text());
        });
        await page.goto(path);
        await whenInteractive(page);
        return page;
      },
    };

    beforeAll(async () => {
      assertPagesBuilt();
      app.installation = await createInstallation(servers);
      browser = await chromium.launch({ executablePath: chromiumPath });
      Object.assign(app, await startWebServer(app.installation));
    });
    afterEach(async () => {
      const seen = errors.splice(0);
      await Promise.all(browser.contexts().map((context) => context.close()));
      errors.length = 0;
      expect(seen, "errors in the browser's console").toEqual([]);
    });
    afterAll(async () => {
      await browser?.close();
      await app.installation?.remove();
    });
    suite(app);
  });
}

/** After a full page load, clicks do nothing until React has taken the page over. */
export async function whenInteractive(page) {
  await page.waitForFunction(() =>
    Object.keys(document.querySelector("main") ?? {}).some((key) => key.startsWith("__react")),
  );
}

export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] }),
  );
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join("\n")}`)).toEqual([]);
}
