import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";

// V8 says nothing when it refuses saved bytecode. Every command would only start more slowly.
it.each(["cli", "convert-worker"])("a new process takes the bytecode that the build saved for %s", (bundle) => {
  const check = `const read = (ending, encoding) => fs.readFileSync("dist/${bundle}.js" + ending, encoding);
    new vm.Script(read("", "utf8"), { cachedData: read(".cache") }).cachedDataRejected`;
  expect(execFileSync(process.execPath, ["--print", check], { encoding: "utf8" })).toBe("false\n");
});
