// `npm test`: installs and builds whatever is missing or stale, then runs the suites. Arguments go to vitest.
const { spawnSync } = require("node:child_process");
const { buildIfStale, installIfNeeded } = require("./freshen.cjs");

installIfNeeded();
buildIfStale();
const vitest = ["node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1;
