// `npm run bench -- [PART...] [--scale 0.1]`: builds what is stale, bundles bench/ and runs it.
const { buildIfStale, installIfNeeded } = require("./freshen.cjs");

installIfNeeded();
buildIfStale();
require("esbuild").buildSync({
  entryPoints: ["bench/main.ts", "bench/peers.ts", "bench/workbook-peer.ts"],
  // Two levels down, where Millrace run inside the benchmark looks for its own files.
  outdir: "node_modules/.bench",
  bundle: true,
  packages: "external",
  format: "esm",
  platform: "node",
});
require("node:fs").writeFileSync("node_modules/.bench/package.json", '{"type": "module"}');
void import("../node_modules/.bench/main.js");
