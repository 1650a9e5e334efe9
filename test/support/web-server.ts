import { createInterface } from "node:readline";
import type { Installation } from "./installation";

export const password = "a long test password";

/** Runs `millrace serve` on a free port. Removing the installation ends it. */
export async function startWebServer(installation: Installation) {
  const child = installation.launch(["serve", "--port", 0, "--json"]);
  const { url, setupUrl } = await new Promise<{ url?: string; setupUrl?: string }>((resolve, reject) => {
    createInterface({ input: child.stdout! }).once("line", (line) => resolve(JSON.parse(line)));
    child.ended.then(({ stderr }) => reject(new Error(`The server ended: ${stderr}`)));
  });
  if (!url) throw new Error(`The server did not start: ${(await child.ended).stdout}`);

  /** `json` is sent as the body of a POST, unless `method` says otherwise. */
  const request = (path: string, { json, ...init }: RequestInit & { json?: object } = {}) =>
    fetch(url + path, { redirect: "manual", ...(json && { method: "POST", body: JSON.stringify(json) }), ...init });

  /** Uses a one-time link, and gives the headers of the session that it starts. */
  async function join(link: string, email: string, name = email.split("@")[0]) {
    const reply = await request("/api/auth/join", { json: { secret: link.split("/").at(-1), email, name, password } });
    if (!reply.ok) throw new Error(await reply.text());
    return sessionOf(reply);
  }

  async function invite(email: string, role: string) {
    const [link] = await installation.json("people", "invite", email, "--role", role);
    return join(link.url, email);
  }

  const sessions: Record<string, ReturnType<typeof invite>> = {};
  /** The headers of one account for each role: viewer@example.com and so on. */
  const signedInAs = (role: string) => (sessions[role] ??= invite(`${role}@example.com`, role));

  return { url, setupUrl, child, request, join, invite, signedInAs };
}

export function sessionOf(reply: Response) {
  const cookies = reply.headers.getSetCookie().map((line) => line.split(";")[0]);
  return { cookie: cookies.join("; ") };
}
