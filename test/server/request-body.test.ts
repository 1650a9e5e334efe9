import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { bodyInBlocks } from "@/server/request-body";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Starts a request, and gives it with the body as the server sees it. */
async function connect(headers = {}) {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void (server.closeAllConnections(), server.close()));
  await once(server, "listening");
  const outgoing = request({ port: server.address().port, host: "127.0.0.1", method: "POST", headers });
  outgoing.on("error", () => {}).flushHeaders();
  const [incoming] = await once(server, "request");
  return { outgoing, body: bodyInBlocks(incoming) };
}

it("gives a slow reader every byte in order, however they were sent", async () => {
  const { outgoing, body } = await connect();
  const parts = [1, 70_000, 3, 9_000_000, 5000].map((length) => randomBytes(length));
  for (const part of parts) outgoing.write(part);
  outgoing.end();
  const blocks = [];
  for await (const block of body) blocks.push(await new Promise((resolve) => setTimeout(resolve, 2, block)));
  expect(sha256(Buffer.concat(blocks))).toBe(sha256(Buffer.concat(parts)));
});

it("fails a body that breaks off, after passing on what came", async () => {
  const { outgoing, body } = await connect({ "content-length": 100 });
  const reader = body.getReader();
  outgoing.write("half");
  expect(String((await reader.read()).value)).toBe("half");
  outgoing.destroy();
  await expect(reader.read()).rejects.toThrow("aborted");
});
