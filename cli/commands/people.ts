import { Argument, type Command } from "commander";
import { type Role, roles } from "@/lib/core/roles";
import type { IssuedLink } from "@/lib/features/auth/links";
import { readOwner } from "@/lib/runtime/owner";
import type { ApiClient, Input } from "@/server/api/client";
import { apiCommand, withApi } from "../connection";
import { destinationOf } from "../destination";
import { print, printList } from "../output";
import { defaultPort } from "./serve";
import { roleOption } from "./token";

async function printLink(command: Command, issue: (api: ApiClient) => Promise<IssuedLink>): Promise<void> {
  const destination = destinationOf(command);
  // The best guess at where people reach Millrace. It is made first, because a command may become the owner itself.
  const server = destination.remote ?? readOwner(destination.settings.dataFolder);
  const address = server?.url ?? `http://127.0.0.1:${defaultPort()}`;
  await withApi(destination, async (api) => {
    const link = await issue(api);
    await print({ ...link, url: address + link.path }, ({ url }) => url);
  });
}

async function list(api: ApiClient): Promise<void> {
  await printList((await api("GET /people")).people, ({ email, name, role, state }) => ({ email, name, role, state }));
}

async function change(api: ApiClient, input: Input<"PATCH /people/:email">): Promise<void> {
  await print(await api("PATCH /people/:email", input), ({ email, role, state }) => `${email}: ${role}, ${state}.`);
}

const setRole = (api: ApiClient, email: string, role: Role): Promise<void> => change(api, { email, role });
const setDisabled = (disabled: boolean) => (api: ApiClient, email: string) => change(api, { email, disabled });

async function withdraw(api: ApiClient, email: string): Promise<void> {
  await print(await api("DELETE /people/:email", { email }), () => `The invitation of ${email} is withdrawn.`);
}

export function addPeopleCommands(program: Command): void {
  const people = program.command("people").description("manage who can sign in");
  const byEmail = (name: string, description: string): Command =>
    people.command(name).description(description).argument("<email>");
  apiCommand(people, "list", "list the accounts", list);
  byEmail("invite", "create an account, and print the link that opens it")
    .addOption(roleOption())
    .action((email: string, { role }: { role: Role }) =>
      printLink(people, (api) => api("POST /people", { email, role })),
    );
  apiCommand(people, "withdraw <email>", "withdraw an invitation that has not been accepted", withdraw);
  byEmail("reset-password", "print a link with which to choose a new password").action((email: string) =>
    printLink(people, (api) => api("POST /people/:email/reset", { email })),
  );
  const changeRole = apiCommand(people, "role <email>", "change someone's role", setRole);
  changeRole.addArgument(new Argument("<role>").choices(roles));
  apiCommand(people, "disable <email>", "sign someone out, and keep them out", setDisabled(true));
  apiCommand(people, "enable <email>", "let someone sign in again", setDisabled(false));
}
