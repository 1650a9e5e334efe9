// Builds the command and its server into dist/ and, unless --server-only is given, the pages into .next/.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { build } from "esbuild";
import { generateClients } from "./generate-clients.js";
import { saveBytecode } from "./save-bytecode.js";

process.chdir(path.resolve(import.meta.dirname, ".."));

// Every command loads these, and a few bundled files load several times faster than their hundreds of modules.
const bundled = [
  "@duckdb/node-api",
  "@hono/node-server",
  "hono",
  "@prisma/adapter-libsql",
  "@prisma/adapter-mariadb",
  "@prisma/client/runtime/client",
  "commander",
  "croner",
  "csv-parse",
  "csv-stringify",
  "ioredis",
  "kysely",
  "lru-cache",
  "luxon",
  "mysql2",
  "p-limit",
  "pino",
  "re2js",
  "redis-semaphore",
  "zod",
];
// Native code stays where npm put it, whoever imports it.
const native = /^(libsql|@duckdb\/node-bindings)(\/|$)/;
const ownOrBundled = {
  name: "leave-packages-out",
  setup(builder) {
    builder.onResolve({ filter: /^[^./]/ }, ({ path: name, importer }) => {
      const inside =
        name.startsWith("@/") ||
        path.relative(".", importer).startsWith("node_modules") ||
        bundled.some((bundle) => `${name}/`.startsWith(`${bundle}/`));
      return inside && !native.test(name) ? undefined : { path: name, external: true };
    });
  },
};
// Zod has its messages in some fifty languages, which every command would have to parse.
const twoLocales = {
  name: "leave-locales-out",
  setup(builder) {
    builder.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js"; export { default as zhCN } from "./zh-CN.js";',
    }));
  },
};

generateClients();
fs.rmSync("dist", { recursive: true, force: true });
const importMeta =
  '{ dirname: require("node:path").dirname(filename), url: require("node:url").pathToFileURL(filename).href }';
const common = {
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  plugins: [ownOrBundled, twoLocales],
  // Bundling turns constants into variables; this inlines them again, which the byte loops feel.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: "warning",
};
await Promise.all([
  // Each of these is one function, which bin/load-bundle.cjs calls. V8 checks a module's functions at each call, but not
  // a function's inner ones, so that also takes a sixth off the converter's time.
  build({
    ...common,
    entryPoints: { cli: "./cli/main.ts", "convert-worker": "./lib/convert/threads/convert-worker.ts" },
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta": "importMeta" },
    banner: { js: `(function (module, require, filename) { "use strict"; const importMeta = ${importMeta};` },
    footer: { js: "})" },
  }),
  build({ ...common, entryPoints: ["./lib/features/imports/spool/hash-worker.ts"], outExtension: { ".js": ".cjs" } }),
  build({ ...common, entryPoints: ["./lib/formats/xls/xls-worker.ts"], format: "esm" }),
]);
// esbuild escapes other characters everywhere but in regular expressions. ASCII is read faster, into half the memory.
for (const file of ["dist/cli.js", "dist/convert-worker.js"]) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(/[\x80-\uffff]/g, escape));
}
saveBytecode();

if (!process.argv.includes("--server-only")) {
  const next = createRequire(import.meta.url).resolve("next/dist/bin/next");
  execFileSync(process.execPath, [next, "build"], {
    stdio: "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
  if (fs.existsSync(".next/node_modules")) {
    throw new Error("A page imports server code: npm pack would drop the links in .next/node_modules.");
  }
}
