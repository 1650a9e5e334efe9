// `npm start`: installs and builds whatever is missing or stale, then serves in this same process.
const { buildIfStale, installIfNeeded } = require("./freshen.cjs");

installIfNeeded();
buildIfStale();
process.argv.splice(2, 0, "serve");
require("../bin/millrace.cjs");
