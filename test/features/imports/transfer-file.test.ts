import { hash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { isFileArriving } from "@/lib/features/imports/spool/spool";
import { transferFile } from "@/lib/features/imports/spool/transfer-file";
import { prepareDataFolder } from "@/lib/runtime/data-folder";

const bytes = Buffer.alloc(48 << 20, "0123456789\n");
let home, folder, file;
beforeEach(() => {
  home = fs.mkdtempSync(path.join(os.tmpdir(), "millrace-test-"));
  [folder, file] = [prepareDataFolder(path.join(home, "data")), path.join(home, "large.csv")];
  fs.writeFileSync(file, bytes);
});
afterEach(() => fs.rmSync(home, { recursive: true }));

async function outcomeOf(transferring) {
  const { handedOver, finish } = await transferring;
  await finish();
  const copy = fs.readFileSync(path.join(folder.files, handedOver.spooled));
  expect(handedOver).toMatchObject({ fileHash: hash("sha256", copy), fileBytes: copy.length });
  return copy;
}

it("takes all of a longer file that is put in its place as the copy starts", async () => {
  const longer = Buffer.alloc(bytes.length + 1000, "abcdefg\n");
  fs.writeFileSync(`${file}.new`, longer);
  const transferring = transferFile(folder.root, file);
  fs.renameSync(`${file}.new`, file);
  const copy = await outcomeOf(transferring);
  expect(copy.equals(longer) || copy.equals(bytes)).toBe(true);
});

it("refuses a file that is cut short as the copy starts, and leaves nothing", async () => {
  const transferring = transferFile(folder.root, file);
  fs.truncateSync(file, 1000);
  await expect(outcomeOf(transferring)).rejects.toMatchObject({ code: "FILE_REWRITTEN" });
  expect(fs.readdirSync(folder.files)).toEqual([]);
});

it("keeps no bytes that were written after the hash was taken", async () => {
  const transfer = await transferFile(folder.root, file);
  const descriptor = fs.openSync(file, "r+");
  fs.writeSync(descriptor, "changed", bytes.length - 10);
  fs.closeSync(descriptor);
  // The thread may have passed that place already.
  const outcome = await outcomeOf(transfer).then(
    (copy) => copy.equals(bytes),
    (error) => error.code,
  );
  expect([true, "FILE_REWRITTEN"]).toContain(outcome);
});

it("ends well though the copy is removed meanwhile, as that of a skipped import is", async () => {
  const { handedOver, finish } = await transferFile(folder.root, file);
  fs.rmSync(path.join(folder.files, handedOver.spooled));
  await finish();
  expect(fs.readdirSync(folder.files)).toEqual([]);
});

it("counts as arriving only at first, so that a slow upload does not hold the cache up", async () => {
  expect(isFileArriving(folder)).toBe(false);
  const { handedOver, finish } = await transferFile(folder.root, file);
  await finish();
  const { birthtimeMs } = fs.statSync(path.join(folder.files, handedOver.spooled));
  onTestFinished(() => void vi.useRealTimers());
  const arrivingAfter = (ms) => (vi.setSystemTime(birthtimeMs + ms), isFileArriving(folder));
  expect([arrivingAfter(500), arrivingAfter(5000)]).toEqual([true, false]);
});
