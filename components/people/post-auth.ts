import { z } from "zod";
import { fromFailure } from "@/lib/core/errors";
import { failureSchema } from "@/lib/core/failure";

/** Calls one of the routes that set the session's cookie, which are not part of the API's table. */
export async function postAuth(route: "sign-in" | "sign-out" | "join" | "password", body: object = {}): Promise<void> {
  const response = await fetch(`/api/auth/${route}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  // A proxy's error page fails to parse, and then shows as a server that did not answer.
  if (!response.ok) throw fromFailure(z.object({ error: failureSchema }).parse(await response.json()).error);
}
