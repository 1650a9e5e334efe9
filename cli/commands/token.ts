import { type Command, Option } from "commander";
import { type Role, roles } from "@/lib/core/roles";
import type { ApiClient } from "@/server/api/client";
import { wholeNumber } from "../arguments";
import { apiCommand } from "../connection";
import { print, printList } from "../output";
import { printable } from "../terminal-text";

export const roleOption = (): Option =>
  new Option("--role <role>", "what it may do").choices(roles).makeOptionMandatory();

async function create(api: ApiClient, options: { role: Role; name?: string; days?: number | "never" }): Promise<void> {
  await print(await api("POST /tokens", options), ({ token }) => token);
}

async function list(api: ApiClient): Promise<void> {
  await printList((await api("GET /tokens")).tokens, ({ id, name, role, expiresAt, expired, usedAt }) => ({
    id: String(id),
    name,
    role,
    expires: expired ? "expired" : (expiresAt?.slice(0, 10) ?? "never"),
    used: usedAt?.slice(0, 10) ?? "never",
  }));
}

async function revoke(api: ApiClient, id: number): Promise<void> {
  await print(await api("DELETE /tokens/:id", { id }), ({ name }) => printable(`Token ${id}, ${name}, is revoked.`));
}

export function addTokenCommands(program: Command): void {
  const token = program.command("token").description("manage tokens for the API");
  apiCommand(token, "create", "create a token and print it, this once", create)
    .addOption(roleOption())
    .option("--name <name>", "what will use it")
    .option("--days <days>", 'how long it lasts, or "never" (default: 90)', (text) =>
      text === "never" ? text : wholeNumber(text),
    );
  apiCommand(token, "list", "list the tokens", list);
  apiCommand(token, "revoke", "end a token at once", revoke).argument("<id>", "its number", wholeNumber);
}
