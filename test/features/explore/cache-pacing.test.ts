import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { givingWay } from "@/jobs/cache-pacing";

function open() {
  const files = fs.mkdtempSync(path.join(os.tmpdir(), "millrace-test-"));
  onTestFinished(() => fs.rmSync(files, { recursive: true }));
  const stop = new AbortController();
  const services = { folder: { files }, catalog: { job: { findFirst: async () => null } } };
  return { ...givingWay(services, stop.signal), stop, file: path.join(files, "arriving") };
}

const untilStopped = (signal) => once(signal, "abort").then(() => Promise.reject(signal.reason));

it("stops a write when a file arrives, and lets its second try end whatever arrives", async () => {
  const { inTurn, file } = open();
  let tries = 0;
  const written = await inTurn(async (signal) => {
    fs.writeFileSync(file, "");
    if (++tries === 1) await untilStopped(signal).finally(() => fs.rmSync(file));
    await new Promise((resolve) => setTimeout(resolve, 200));
    return signal.aborted ? "stopped" : "whole";
  });
  expect([written, tries]).toEqual(["whole", 2]);
});

it("does not try again after a failure, or when the process stops", async () => {
  const { inTurn, stop } = open();
  let tries = 0;
  await expect(inTurn(() => (tries++, Promise.reject(new Error("full"))))).rejects.toThrow("full");
  const stopped = inTurn(
    (signal) => (tries++, setImmediate(() => stop.abort(new Error("closing"))), untilStopped(signal)),
  );
  await expect(stopped).rejects.toThrow("closing");
  expect(tries).toBe(2);
});
