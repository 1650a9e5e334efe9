import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { LoadFiles } from "@/lib/store/dialects/duckdb/load-files";
import { eventually } from "../support/programs";

function open() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "millrace-test-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const files = new LoadFiles(folder);
  const load = (text) => files.with(Buffer.from(text), async (file) => ({ file, text: fs.readFileSync(file, "utf8") }));
  return { files, load, left: () => fs.readdirSync(folder) };
}

it("gives each load its own bytes under a new name, and soon keeps none", async () => {
  const { load, left } = open();
  const first = await load("a long line\n");
  const next = await Promise.all([load("short\n"), load("other\n")]);
  expect(next.map(({ text }) => text)).toEqual(["short\n", "other\n"]);
  expect(new Set([first, ...next].map(({ file }) => file)).size).toBe(3);
  expect(left()).toHaveLength(2);
  await eventually("the files to go", async () => left().length === 0);
});

it("does without a used file that has gone, and removes that of a failed load", async () => {
  const { files, load, left } = open();
  fs.rmSync((await load("first\n")).file);
  expect((await load("second\n")).text).toBe("second\n");
  await expect(files.with(Buffer.from("x"), () => Promise.reject(new Error("refused")))).rejects.toThrow("refused");
  expect(left()).toEqual([]);
});
