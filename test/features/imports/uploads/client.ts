import path from "node:path";
import { createUploadHandler } from "@/lib/features/imports/uploads/tus";

export const mei = { id: "user:1", name: "Mei", role: "operator" };
export const jun = { id: "user:2", name: "Jun", role: "admin" };

/** Uploads to an installation of `describeStores`, as Mei unless another caller is given. */
export function uploadsOf(m) {
  let handler;
  function tus(method: string, id: string, headers = {}, caller: object | null = mei, body?: Buffer) {
    handler ??= createUploadHandler(m.services);
    const init = { method, body, headers: { "tus-resumable": "1.0.0", ...headers } };
    return handler(new Request(`http://localhost/api/uploads${id && `/${id}`}`, init), caller ?? undefined);
  }
  const send = (id: string, offset: number, bytes: Buffer, caller = mei) =>
    tus(
      "PATCH",
      id,
      { "upload-offset": String(offset), "content-type": "application/offset+octet-stream" },
      caller,
      bytes,
    );
  async function upload(content: string | Buffer, name = "input.csv", sent = Infinity) {
    const bytes = Buffer.from(content);
    const created = await tus("POST", "", {
      "upload-length": String(bytes.length),
      "upload-metadata": `filename ${Buffer.from(name).toString("base64")}`,
    });
    const id = path.basename(created.headers.get("location"));
    await send(id, 0, bytes.subarray(0, sent));
    return id;
  }
  const preview = async (id: string, input = {}, caller = mei) =>
    (await m.services.api.call("POST /uploads/:id/preview", { id, ...input }, caller)).preview;
  async function start(id: string, input: object, caller = mei) {
    const { imports } = await m.services.api.call("POST /uploads/:id/import", { id, ...input }, caller);
    return Promise.all(imports.map((queued) => m.api("GET /imports/:id", { id: queued.id, waitMs: 20_000 })));
  }

  return { tus, send, upload, preview, start };
}
