import type { DetailedError, HttpResponse } from "tus-js-client";
import { z } from "zod";
import { fromFailure, MillraceError } from "@/lib/core/errors";
import { failureSchema } from "@/lib/core/failure";
import { fromJson } from "@/lib/core/json";

const ENDPOINT = "/api/uploads";
/** Small enough that each request ends long before a server or a proxy times out. */
const CHUNK_BYTES = 8 * 2 ** 20;

const refusalSchema = z.object({ error: failureSchema });

interface Transfer {
  /** The upload to resume. Without one, the browser may still know of an earlier try with the same file. */
  id?: string;
  signal: AbortSignal;
  onId(this: void, id: string): void;
  onProgress(this: void, sentBytes: number): void;
}

const fileUnreadable = (file: string): MillraceError =>
  new MillraceError("UPLOAD_UNREADABLE", {
    en: `${file} was changed, moved or deleted during its upload. Remove it from the list and choose it again.`,
    zh: `${file} 在上传过程中被修改、移动或删除。请将它从列表中移除，再重新选择。`,
  });

function refusedWith(status: number): MillraceError {
  if (status === 413)
    return new MillraceError("UPLOAD_PROXY_LIMIT", {
      en: "A proxy in front of Millrace refuses uploads. Ask an admin to let it accept requests of 10 MB.",
      zh: "Millrace 前面的代理服务器拒绝了上传。请联系管理员，将其允许的请求大小调到 10 MB 以上。",
    });
  return new MillraceError("UPLOAD_REFUSED", {
    en: `The server answered the upload with status ${status}.`,
    zh: `上传时服务器返回了状态 ${status}。`,
    // 409 and 423 come while the server is still busy with a request that was cut off.
    kind: status === 401 ? "unauthenticated" : status >= 500 || [409, 423].includes(status) ? "unavailable" : "invalid",
  });
}

function errorOf(response: HttpResponse): MillraceError {
  try {
    return fromFailure(fromJson(refusalSchema, response.getBody()).error);
  } catch {
    // The answer is a proxy's or tus's own, or has no body.
    return refusedWith(response.getStatus());
  }
}

/** A file that cannot be read fails a request just as a lost connection does. */
async function causeOf(error: Error | DetailedError, file: File): Promise<unknown> {
  if ("originalResponse" in error && error.originalResponse) return errorOf(error.originalResponse);
  if ("causingError" in error && error.causingError instanceof MillraceError) return error.causingError;
  return file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => error,
      () => fileUnreadable(file.name),
    );
}

/** Makes one try at sending what the server lacks of a file. */
export async function sendFile(file: File, { id, signal, onId, onProgress }: Transfer): Promise<void> {
  const { Upload } = await import("tus-js-client");
  const upload = new Upload(file, {
    endpoint: ENDPOINT,
    uploadUrl: id && `${ENDPOINT}/${id}`,
    chunkSize: CHUNK_BYTES,
    retryDelays: null,
    metadata: { filename: file.name },
    removeFingerprintOnSuccess: true,
    onProgress,
    onAfterResponse(request, response) {
      // After any failure to resume, tus starts from the first byte. That is right only if the upload is gone.
      const status = response.getStatus();
      if (request.getMethod() === "HEAD" && status >= 400 && ![404, 410].includes(status)) throw errorOf(response);
    },
  });
  const [earlier] = id ? [] : await upload.findPreviousUploads();
  if (earlier) upload.resumeFromPreviousUpload(earlier);
  signal.throwIfAborted();
  await new Promise((resolve, reject) => {
    upload.options.onUploadUrlAvailable = () => onId(upload.url!.split("/").at(-1)!);
    upload.options.onSuccess = resolve;
    upload.options.onError = (error) => void causeOf(error, file).then(reject);
    signal.addEventListener("abort", () => void upload.abort().then(() => reject(signal.reason)), { once: true });
    upload.start();
  });
}

/** What cannot be removed now expires by itself. */
export function discardUpload(id: string): void {
  fetch(`${ENDPOINT}/${id}`, { method: "DELETE", headers: { "tus-resumable": "1.0.0" } }).catch(() => {});
}
