// `npm run check:install`: installs the last commit as a user would, from a tarball and from a git URL, each into an
// empty folder with no compiler on the PATH, and uses what was installed. Name `pack` or `git` to do only that one.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const root = path.resolve(import.meta.dirname, "..");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "millrace-install-"));
const ALLOWED_PROGRAMS = ["node", "npm", "git", "sh", "sed", "uname", "basename", "dirname", "getconf", "ldd"];

/** The user's npm settings, but neither this project's nor any program that could compile. */
function bareEnvironment() {
  const bin = fs.mkdtempSync(path.join(scratch, "bin-"));
  for (const name of ALLOWED_PROGRAMS) {
    const found = process.env.PATH.split(path.delimiter)
      .map((folder) => path.join(folder, name))
      .find(fs.existsSync);
    if (found) fs.symlinkSync(found, path.join(bin, name));
  }
  const inherited = /^(npm_(package|lifecycle|config_local_prefix)|MILLRACE_|DATABASE_URL$|REDIS_URL$|CC$|CXX$)/;
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))), PATH: bin };
}

const env = bareEnvironment();
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

const ways = {
  pack() {
    const clone = path.join(scratch, "clone");
    run(scratch, "git", "clone", "--quiet", root, clone);
    run(clone, "npm", "ci", "--ignore-scripts", "--no-audit", "--loglevel=error");
    return path.join(clone, run(clone, "npm", "pack", "--loglevel=error").trim().split("\n").at(-1));
  },
  git: () => `git+${pathToFileURL(root)}`,
};

async function checkServer(home, millrace) {
  const token = run(home, millrace, "token", "create", "--role", "admin").trim();
  const server = spawn(millrace, ["serve", "--port", "0", "--json"], {
    cwd: home,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  try {
    const [line] = await Promise.race([once(createInterface({ input: server.stdout }), "line"), ended]);
    const { url } = JSON.parse(line);
    async function get(address) {
      const reply = await fetch(url + address, { headers: { authorization: `Bearer ${token}` }, redirect: "manual" });
      assert.equal(reply.status, 200, address);
      return reply.text();
    }
    assert.equal(JSON.parse(await get("/api/datasets/orders/rows")).total, 2);
    for (const address of ["/api/ready", "/api/metrics", "/api/openapi.json", "/sources", "/explore?dataset=orders"])
      await get(address);
    const page = await get("/");
    assert.match(page, /<title>.*Millrace<\/title>/);
    for (const asset of new Set(page.match(/\/_next\/static\/[^"\\]+\.(js|css)/g))) await get(asset);
  } finally {
    server.kill();
    await ended;
  }
}

async function check(way) {
  const home = fs.mkdtempSync(path.join(scratch, `${way}-`));
  fs.writeFileSync(path.join(home, "package.json"), "{}");
  run(home, "npm", "install", "--no-audit", "--loglevel=error", ways[way]());
  const millrace = path.join(home, "node_modules/.bin/millrace");
  fs.writeFileSync(path.join(home, "orders.csv"), "at,item\n2026-01-31 10:00:00,茶\n2026-02-01 10:00:00,rice\n");
  assert.equal(
    JSON.parse(run(home, millrace, "import", "orders.csv", "--into", "orders", "--json")).counts.inserted,
    2,
  );
  await checkServer(home, millrace);
  console.log(`${way}: installed without a compiler; import and serve work.`);
}

try {
  for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ways)) await check(way);
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
