import { hash } from "node:crypto";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { verifiedBlocks } from "@/lib/features/imports/spool/copy-file";
import { readOrCreate } from "@/lib/runtime/data-folder";
import { linkOrCopy } from "@/lib/runtime/link-or-copy";

/** Makes hard links fail until the test ends, as they do on exFAT under Linux. */
function refuseHardLinks() {
  const refuse = () => {
    throw Object.assign(new Error("operation not permitted"), { code: "EPERM" });
  };
  const spies = [
    vi.spyOn(fs, "linkSync").mockImplementation(refuse),
    vi.spyOn(fs.promises, "link").mockImplementation(async () => refuse()),
  ];
  syncBuiltinESMExports();
  onTestFinished(() => {
    const calls = spies.map((spy) => spy.mock.calls.length);
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
    expect(calls).not.toContain(0);
  });
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "millrace-test-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));
const bytes = Buffer.alloc(3 << 20, "0123456789\n");

/** Reads a file whose owner acts once the first block has been read. */
async function readWhile(change) {
  const file = path.join(folder, "changing.csv");
  fs.writeFileSync(file, bytes);
  const { size, ctimeMs } = fs.statSync(file);
  // The clock of a file system ticks only every few milliseconds.
  await new Promise((resolve) => setTimeout(resolve, 20));
  const blocks = [];
  for await (const block of verifiedBlocks({ file, size, ctimeMs }))
    if (blocks.push(Buffer.from(block)) === 1) change(file);
  return hash("sha256", Buffer.concat(blocks));
}

it.each([
  ["appended to", (file) => fs.appendFileSync(file, "more\n")],
  ["deleted", (file) => fs.rmSync(file)],
  ["written again with the same bytes", (file) => fs.writeFileSync(file, bytes)],
])("a file that is %s while it is read comes whole", async (_, change) => {
  expect(await readWhile(change)).toBe(hash("sha256", bytes));
});

it.each([
  ["cut short", (file) => fs.truncateSync(file, 2 << 20)],
  ["overwritten", (file) => fs.writeFileSync(file, Buffer.alloc(bytes.length, "x"))],
])("a file that is %s while it is read is refused", async (_, change) => {
  await expect(readWhile(change)).rejects.toMatchObject({ code: "FILE_REWRITTEN" });
});

it("a file system without hard links gets copies", async () => {
  refuseHardLinks();
  const [first, second] = ["key", "copy"].map((name) => path.join(folder, name));
  expect([readOrCreate(first, () => "one"), readOrCreate(first, () => "two")]).toEqual(["one", "one"]);
  await linkOrCopy(first, second);
  expect([fs.readFileSync(second, "utf8"), fs.statSync(second).nlink]).toEqual(["one", 1]);
  await expect(linkOrCopy(`${first}-gone`, `${second}-2`)).rejects.toMatchObject({ code: "ENOENT" });
});
