// V8 compiles a function when it is first called, so the build runs some commands and saves what they have compiled.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const SAMPLE = "time,item,price,count\n2026-01-31 10:00:00,茶,1.50,2\n2026-02-01 10:00:00,rice,2.25,1\n";
const loader = JSON.stringify(path.resolve(import.meta.dirname, "../bin/load-bundle.cjs"));
/** Setting a flag would make the bytecode unfit for a process that starts without it. */
const runAndSave = (bundle) => `
  require("node:v8").setFlagsFromString = () => {};
  process.on("exit", require(${loader}).loadBundle("${bundle}").saveBytecode);`;

export function saveBytecode() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "millrace-build-"));
  // The builder's own settings, or a .env file, could point these commands at a real database or server.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(MILLRACE_|DATABASE_URL|REDIS_URL)/.test(name));
  const env = { ...Object.fromEntries(inherited), MILLRACE_DATA: path.join(folder, "data") };
  const run = (bundle, ...args) =>
    execFileSync(process.execPath, ["-e", runAndSave(bundle), ...args], { env, cwd: folder });
  const sample = path.join(folder, "sample.csv");
  try {
    fs.writeFileSync(sample, SAMPLE);
    for (const bundle of ["cli", "convert-worker"]) fs.writeFileSync(`dist/${bundle}.js.cache`, "");
    run("convert-worker");
    run("cli", "import", sample, "--into", "sample");
    run("cli", "summary", "sample", "--by", "item");
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
