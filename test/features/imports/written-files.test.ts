import { createHash, randomBytes, randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { afterAll, expect, it } from "vitest";
import { spoolFile } from "@/lib/features/imports/spool/spool";
import { HashingStore } from "@/lib/features/imports/uploads/hashing-store";
import { prepareDataFolder } from "@/lib/runtime/data-folder";

const folder = prepareDataFolder(fs.mkdtempSync(path.join(os.tmpdir(), "millrace-test-")));
afterAll(() => fs.rmSync(folder.root, { recursive: true }));
const store = new HashingStore({ directory: folder.root });
const bytes = randomBytes(300_000);

async function* part(from: number, to: number, breaks = false) {
  yield Buffer.from(bytes.subarray(from, to));
  if (breaks) throw new Error("The connection broke.");
}

it.each(["arrives whole", "breaks off", "was written by an earlier process"])(
  "spools an upload with the hash of its bytes if its second part %s",
  async (fate) => {
    const id = randomUUID();
    const file = path.join(folder.root, id);
    const send = (...range) => store.write(Readable.from(part(...range)), id, range[0]);
    fs.writeFileSync(file, "");
    await send(0, 100_000);
    if (fate === "arrives whole") await send(100_000, 200_000);
    else if (fate === "breaks off") await expect(send(100_000, 200_000, true)).rejects.toThrow("broke");
    else fs.appendFileSync(file, bytes.subarray(100_000, 200_000));
    expect(await send(fs.statSync(file).size, 300_000)).toBe(300_000);

    const fileHash = createHash("sha256").update(bytes).digest("hex");
    // Each sheet of a workbook spools the same upload.
    for (const _ of [1, 2]) expect(await spoolFile(folder, file)).toMatchObject({ fileHash, fileBytes: 300_000 });
    expect(fs.readFileSync(file).equals(bytes)).toBe(true);
  },
);
