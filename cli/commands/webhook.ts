import type { Command } from "commander";
import type { ApiClient } from "@/server/api/client";
import { apiCommand } from "../connection";
import { readJsonFile } from "../input-files";
import { print, printIndented, printList } from "../output";

async function listWebhooks(api: ApiClient): Promise<void> {
  await printList((await api("GET /webhooks")).webhooks, ({ name, url, events, status }) => ({
    name,
    url,
    events: events.join(","),
    pending: status.pending,
    error: status.error?.message,
  }));
}

async function applyWebhook(api: ApiClient, file: string): Promise<void> {
  await printIndented(await api("POST /webhooks", { definition: await readJsonFile(file) }));
}

async function testWebhook(api: ApiClient, file: string): Promise<void> {
  await print(
    await api("POST /webhooks/test", { definition: await readJsonFile(file) }),
    () => "The test message was accepted.",
  );
}

async function deleteWebhook(api: ApiClient, webhook: string): Promise<void> {
  await print(await api("DELETE /webhooks/:webhook", { webhook }), () => `Deleted ${webhook}.`);
}

export function addWebhookCommands(program: Command): void {
  const webhook = program.command("webhook").description("send alerts to a chat or another program");
  apiCommand(webhook, "list", "list the webhooks", listWebhooks);
  apiCommand(webhook, "test <file>", "send a test message, storing nothing", testWebhook);
  apiCommand(webhook, "apply <file>", "create or change a webhook from a JSON definition", applyWebhook);
  apiCommand(webhook, "delete <name>", "delete a webhook", deleteWebhook);
}
