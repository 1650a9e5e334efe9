import { once } from "node:events";
import { afterAll, beforeAll, expect, it } from "vitest";
import { assertPagesBuilt } from "../support/browser";
import { createInstallation } from "../support/installation";
import { startWebServer } from "../support/web-server";

let installation, web;
beforeAll(async () => {
  assertPagesBuilt();
  installation = await createInstallation();
  web = await startWebServer(installation);
});
afterAll(() => installation?.remove());

it("listens on loopback, and takes a token that was made without any account", async () => {
  expect(web.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const { stdout } = await installation.run("token", "create", "--role", "viewer");
  expect(stdout).toMatch(/^mr_\S+\n$/);
  expect((await web.request("/api/datasets", { headers: { authorization: `Bearer ${stdout.trim()}` } })).status).toBe(
    200,
  );
});

it("lets only its own scripts run, by a nonce that is new each time", async () => {
  const [first, second] = [await web.request("/sign-in"), await web.request("/sign-in")];
  const nonceOf = (reply) => /script-src 'self' 'nonce-([^']+)';/.exec(reply.headers.get("content-security-policy"))[1];
  expect(nonceOf(first)).not.toBe(nonceOf(second));
  expect(await first.text()).toContain(`nonce="${nonceOf(first)}"`);
  for (const [reply, framing] of [
    [second, "DENY"],
    [await web.request("/api/health"), "SAMEORIGIN"],
  ]) {
    expect(Object.fromEntries(reply.headers)).toMatchObject({
      "x-content-type-options": "nosniff",
      "x-frame-options": framing,
    });
  }
});

it("says in one line that a port is taken or is no port", async () => {
  const other = await createInstallation();
  const taken = await other.run("serve", "--port", new URL(web.url).port);
  const wrong = await other.run("serve", "--port", "http");
  await other.remove();
  expect(taken).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^millrace: Port \d+ on 127.0.0.1 is in use.*\n$/),
  });
  expect(wrong.status).toBe(2);
});

it("ends cleanly on SIGTERM, and prints no link once there is an admin", async () => {
  const session = await web.join(web.setupUrl, "boss@example.com");
  web.child.kill("SIGTERM");
  expect((await web.child.ended).status).toBe(0);
  web = await startWebServer(installation);
  expect(web.setupUrl).toBeUndefined();
  expect((await web.request("/api/people", { headers: session })).status).toBe(200);
});

it("serves on, and still ends on SIGTERM, when nobody reads its log any more", async () => {
  const { child, request } = web;
  // The installation expects to read the log to its end.
  child.stderr.push(null);
  await once(child.stderr, "close");
  const [imported] = await installation.json("import", installation.file("a.csv", "n,m\n1,2\n"), "--into", "logged");
  expect(imported.state).toBe("done");
  expect((await request("/api/health", { signal: AbortSignal.timeout(10_000) })).status).toBe(200);
  child.kill("SIGTERM");
  expect((await child.ended).status).toBe(0);
});
