// Brings a clone up to date. It runs before anything is installed, so it uses only Node's own modules.
const { execFileSync, execSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const root = path.resolve(__dirname, "..");
const sources = [
  "app",
  "cli",
  "components",
  "jobs",
  "lib",
  "messages",
  "server",
  "prisma/models",
  "next.config.js",
  "package-lock.json",
];
// Standard output is for the server's address and the admin's link.
const stdio = ["ignore", 2, 2];

/** When a file, or anything in a folder, last changed; 0 if it is not there. */
function changedAt(name) {
  const stat = fs.statSync(path.join(root, name), { throwIfNoEntry: false });
  const inside = stat?.isDirectory() ? fs.readdirSync(path.join(root, name)) : [];
  return Math.max(stat?.mtimeMs ?? 0, ...inside.map((entry) => changedAt(path.join(name, entry))));
}

exports.installIfNeeded = () => {
  if (changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json")) return;
  execSync("npm install --ignore-scripts --include=dev --no-save --no-audit --no-fund", { cwd: root, stdio });
};

exports.buildIfStale = () => {
  const builtAt = Math.min(changedAt("dist/cli.js.cache"), changedAt(".next/BUILD_ID"));
  if (sources.every((name) => changedAt(name) <= builtAt)) return;
  execFileSync(process.execPath, ["scripts/build.js"], { cwd: root, stdio });
};
