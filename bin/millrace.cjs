#!/usr/bin/env node
// Each DuckDB query holds one of these threads, and files are read on them too.
// This file is CommonJS because loading an ES module already starts the pool.
process.env.UV_THREADPOOL_SIZE ??= "24";
require("./load-bundle.cjs").loadBundle("cli");
