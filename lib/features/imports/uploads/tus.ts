import { mkdirSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { Server } from "@tus/server";
import { isMillraceError, toFailure } from "@/lib/core/errors";
import { MAX_FILE_BYTES } from "@/lib/core/limits";
import { forbidden, httpStatus, routeNotFound, unauthenticated } from "@/lib/core/request-errors";
import { type Caller, hasRole } from "@/lib/core/roles";
import { fileTooLarge } from "@/lib/formats/errors";
import type { Services } from "@/lib/runtime/services";
import { lengthNeeded, noRoom } from "./errors";
import { HashingStore } from "./hashing-store";
import { assertOwner, fileNameOf, newUploadId, uploadsFolder } from "./uploads";

const PATH = "/api/uploads";

export type UploadHandler = (request: Request, caller: Caller | undefined) => Promise<Response>;

/** Answers the tus protocol at /api/uploads and /api/uploads/ID. Locks are in memory, so one process serves it. */
export function createUploadHandler(services: Services<"folder" | "log">): UploadHandler {
  const directory = uploadsFolder(services.folder);
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const callers = new WeakMap<Request, Caller>();

  function answerTo(error: unknown): { status_code: number; body: string } {
    if (!isMillraceError(error)) services.log.error({ err: error }, "an upload met an unexpected error");
    const failure = toFailure(error);
    return { status_code: httpStatus[failure.kind], body: JSON.stringify({ error: failure }) };
  }

  const tus = new Server({
    path: PATH,
    datastore: new HashingStore({ directory }),
    relativeLocation: true,
    allowedOrigins: () => false,
    namingFunction: (request) => newUploadId(callers.get(request)!),
    async onUploadCreate(_, { size, metadata }) {
      if (size === undefined) throw lengthNeeded();
      if (size > MAX_FILE_BYTES) throw fileTooLarge(fileNameOf(metadata));
      const { bavail, bsize } = await statfs(directory);
      if (size > bavail * bsize) throw noRoom(fileNameOf(metadata));
      return {};
    },
    onResponseError: (_, error) => ("status_code" in error ? undefined : answerTo(error)),
  });

  return async (request, caller) => {
    try {
      if (!caller) throw unauthenticated();
      if (!hasRole(caller, "operator")) throw forbidden("operator");
      const { pathname, search } = new URL(request.url);
      const id = pathname.slice(PATH.length + 1);
      // tus would serve a finished file on GET, and takes its id from the end of the whole URL.
      if (search || !(id ? ["HEAD", "PATCH", "DELETE"] : ["POST", "OPTIONS"]).includes(request.method))
        throw routeNotFound();
      if (id) assertOwner(id, caller);
      callers.set(request, caller);
      return await tus.handleWeb(request);
    } catch (error) {
      const { status_code: status, body } = answerTo(error);
      return new Response(body, { status, headers: { "content-type": "application/json" } });
    }
  };
}
