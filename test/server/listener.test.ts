import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished, vi } from "vitest";
import { download } from "@/lib/runtime/download";
import { listenerOf } from "@/server/listener";

/** Serves one download, whose first line has reached the client when this returns. */
async function startDownload() {
  const log = { error: vi.fn() };
  const cancelled = vi.fn();
  let source;
  const content = new ReadableStream({ start: (controller) => void (source = controller), cancel: cancelled });
  const listener = listenerOf(async () => download(content, "rows", "csv"), log);
  let served;
  const server = createServer((request, response) => void (served = listener(request, response)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const reader = (await fetch(`http://127.0.0.1:${server.address().port}/export?where=private`)).body.getReader();
  source.enqueue(Buffer.from("a,b\n"));
  expect(Buffer.from((await reader.read()).value).toString()).toBe("a,b\n");
  return { log, source, reader, cancelled, served };
}

it("fails the client and logs one line when a download breaks off", async () => {
  const printed = vi.spyOn(console, "error");
  onTestFinished(() => printed.mockRestore());
  const { log, source, reader, served } = await startDownload();
  const err = new Error("the rows changed");
  source.error(err);
  await expect(reader.read()).rejects.toThrow("terminated");
  await served;
  expect(log.error.mock.calls).toEqual([[{ err, path: "/export" }, "a download broke off"]]);
  expect(printed).not.toHaveBeenCalled();
});

it("stops reading, and logs nothing, when the client gives a download up", async () => {
  const { log, reader, cancelled, served } = await startDownload();
  await reader.cancel();
  await served;
  expect(cancelled).toHaveBeenCalledOnce();
  expect(log.error).not.toHaveBeenCalled();
});
