import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import type { Command } from "commander";
import { isMillraceError } from "@/lib/core/errors";
import type { Finding } from "@/lib/core/finding";
import { backupNotWritten, nothingToBackUp } from "@/lib/features/admin/errors";
import { loadSettings } from "@/lib/runtime/settings";
import { withApi } from "../connection";
import { destinationOf } from "../destination";
import { print, printList } from "../output";
import { saveWhole } from "../save-whole";

async function report(findings: Finding[]): Promise<void> {
  await printList(findings, ({ check, verdict, message }) => ({ check, verdict, finding: message }));
  if (findings.some(({ verdict }) => verdict === "problem")) process.exitCode = 1;
}

async function doctor(this: Command): Promise<void> {
  const { remote, settings } = destinationOf(this);
  if (remote) return withApi({ remote }, async (api) => report((await api("POST /doctor")).findings));
  // This bypasses the API, which cannot start if the database or Redis is what is wrong.
  await report(await (await import("@/lib/features/admin/doctor/examine")).examine(settings));
}

async function backup(this: Command, file: string): Promise<void> {
  const destination = destinationOf(this);
  const dataFolder = destination.settings?.dataFolder;
  // Run from the wrong folder, as by cron, it would otherwise start an empty installation and back that up.
  if (dataFolder && !existsSync(dataFolder)) throw nothingToBackUp(dataFolder);
  await withApi(destination, async (api) => {
    const { body } = await api("POST /backup");
    await saveWhole(body!, file, { mode: 0o600, flush: true }).catch((error: unknown) =>
      Promise.reject(isMillraceError(error) ? error : backupNotWritten(file, error)),
    );
    await print(
      { file, bytes: (await stat(file)).size },
      () => `Wrote ${file}. It holds passwords and keys, so keep it private.`,
    );
  });
}

async function restore(file: string): Promise<void> {
  const settings = loadSettings();
  await (await import("@/lib/features/admin/restore")).restoreBackup(settings, file);
  await print({ dataFolder: settings.dataFolder }, ({ dataFolder }) => `Restored ${file} into ${dataFolder}.`);
}

export function addOperationCommands(program: Command): void {
  program
    .command("doctor")
    .description("check the database, Redis and the disk, and say what to change")
    .action(doctor);
  program
    .command("backup <file>")
    .description("copy the embedded set-up's data into one file, while it runs")
    .action(backup);
  program
    .command("restore <file>")
    .description("fill an empty data folder on this machine from a backup")
    .action(restore);
}
