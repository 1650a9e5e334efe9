import fs from "node:fs";
import { afterAll, beforeAll, expect, it } from "vitest";
import { table } from "@/server/api/routes";
import { assertPagesBuilt } from "../../support/browser";
import { createInstallation } from "../../support/installation";
import { startWebServer } from "../../support/web-server";
import { actions, pages, routes, uploadRoutes } from "./expected-roles";

const visitors = ["anyone", "viewer", "operator", "admin"];
const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const namesIn = (expected) => Object.values(expected).flat().sort();
/** Nothing has this name and nothing can be given it, so a call that is let in does nothing. */
const filled = (path) => path.replace(/:\w+|\[\w+\]/g, "-");

let installation, web;
beforeAll(async () => {
  assertPagesBuilt();
  installation = await createInstallation();
  web = await startWebServer(installation);
});
afterAll(() => installation?.remove());

/** Visits everything as nobody and as each role. `visit` answers 401, 403 or anything else for "let in". */
async function walk(expected, visit, headersOf = web.signedInAs) {
  const wrong = [];
  for (const [rank, visitor] of visitors.entries()) {
    const headers = visitor === "anyone" ? {} : await headersOf(visitor);
    for (const [least, names] of Object.entries(expected)) {
      const wanted = rank >= visitors.indexOf(least) ? "let in" : rank === 0 ? 401 : 403;
      for (const name of names) {
        const status = await visit(name, headers);
        const seen = status === 401 || status === 403 || status === 500 ? status : "let in";
        if (seen !== wanted) wrong.push(`${name} as ${visitor}: ${seen}, not ${wanted}`);
      }
    }
  }
  expect(wrong).toEqual([]);
}

async function visitRoute(route, headers) {
  const [method, path] = route.split(" ");
  const body = method === "GET" || method === "HEAD" ? undefined : "not an object";
  const reply = await web.request(`/api${filled(path)}`, { method, headers, body });
  expect(await reply.text(), route).not.toContain("ROUTE_NOT_FOUND");
  return reply.status;
}

it("guards every route, for sessions and for tokens", async () => {
  expect(Object.keys(table).sort(), "add new routes to expected-roles.ts").toEqual(namesIn(routes));
  const tokenOf = async (role) => ({
    authorization: `Bearer ${(await installation.json("token", "create", "--role", role))[0].token}`,
  });
  await walk(routes, visitRoute);
  await walk(routes, visitRoute, tokenOf);
  await walk(uploadRoutes, visitRoute);
});

it("guards every page", async () => {
  // A route handler in app/ would be listed here too.
  const built = Object.values(readJson(".next/app-path-routes-manifest.json")).filter((path) => !path.startsWith("/_"));
  expect(built.sort(), "add new pages to expected-roles.ts").toEqual(namesIn(pages));
  await walk(pages, async (path, headers) => {
    const reply = await web.request(filled(path), { headers });
    if (reply.headers.get("location")?.startsWith("/sign-in")) return 401;
    return (await reply.text()).includes("<title>Your role does not include this page") ? 403 : reply.status;
  });
});

it("guards every server action", async () => {
  const built = Object.entries(readJson(".next/server/server-reference-manifest.json").node);
  expect(built.map(([, action]) => action.exportedName).sort(), "add new actions to expected-roles.ts").toEqual(
    namesIn(actions),
  );
  await walk(actions, async (name, headers) => {
    const [id, { workers }] = built.find(([, action]) => action.exportedName === name);
    const page = Object.keys(workers)[0].replace(/^app|\/\(\w+\)|\/page$/g, "");
    const reply = await web.request(filled(page || "/"), { json: [{}], headers: { ...headers, "next-action": id } });
    const text = await reply.text();
    if (!reply.ok) return reply.status === 401 ? 401 : 500;
    expect(text, name).toMatch(/"(data|error)":/);
    return text.includes('"code":"FORBIDDEN"') ? 403 : reply.status;
  });
});
