// `npm start`: installs and builds whatever is missing or stale, then serves in this same process.
const shell = process.ppid;
const { buildIfStale, installIfNeeded } = require("./freshen.cjs");

installIfNeeded();
buildIfStale();

// npm passes a stop signal only to the shell in between, and Debian's then leaves this process behind.
const watch = setInterval(() => {
  if (process.ppid === shell) return;
  clearInterval(watch);
  process.kill(process.pid, "SIGTERM");
}, 500).unref();

process.argv.splice(2, 0, "serve");
require("../bin/millrace.cjs");
