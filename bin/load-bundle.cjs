// Runs a bundle of dist/ from the bytecode that the build saved for it. Compiling would be half of a short command's time.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { Script } = require("node:vm");

/** V8 ignores bytecode that is empty or from another release of Node, and compiles the source. */
exports.loadBundle = (name) => {
  const filename = path.join(__dirname, "..", "dist", `${name}.js`);
  const cacheFile = `${filename}.cache`;
  const script = new Script(fs.readFileSync(filename, "ascii"), { filename, cachedData: fs.readFileSync(cacheFile) });
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, createRequire(filename), filename);
  return { exports: bundle.exports, saveBytecode: () => fs.writeFileSync(cacheFile, script.createCachedData()) };
};
