import { Argument, type Command } from "commander";
import { type Role, roles } from "@/lib/core/roles";
import type { IssuedLink } from "@/lib/features/auth/links";
import { readOwner } from "@/lib/runtime/owner";
import type { ApiClient, Input } from "@/server/api/client";
import { viaApi, withApi } from "../connection";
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

async function withdraw(api: ApiClient, email: string): Promise<void> {
  await print(await api("DELETE /people/:email", { email }), () => `The invitation of ${email} is withdrawn.`);
}

export function addPeopleCommands(program: Command): void {
  const people = program.command("people").description("manage who can sign in");
  const byEmail = (name: string, description: string): Command =>
    people.command(name).description(description).argument("<email>");
  people.command("list").description("list the accounts").action(viaApi(list));
  byEmail("invite", "create an account, and print the link that opens it")
    .addOption(roleOption())
    .action((email: string, { role }: { role: Role }) =>
      printLink(people, (api) => api("POST /people", { email, role })),
    );
  byEmail("withdraw", "withdraw an invitation that has not been accepted").action(viaApi(withdraw));
  byEmail("reset-password", "print a link with which to choose a new password").action((email: string) =>
    printLink(people, (api) => api("POST /people/:email/reset", { email })),
  );
  byEmail("role", "change someone's role")
    .addArgument(new Argument("<role>").choices(roles))
    .action(viaApi((api, email: string, role: Role) => change(api, { email, role })));
  byEmail("disable", "sign someone out, and keep them out").action(
    viaApi((api, email: string) => change(api, { email, disabled: true })),
  );
  byEmail("enable", "let someone sign in again").action(
    viaApi((api, email: string) => change(api, { email, disabled: false })),
  );
}
