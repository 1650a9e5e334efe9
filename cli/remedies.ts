import type { Notice, Remedy } from "@/lib/core/errors";
import type { actionRemedies } from "@/lib/core/remedies";

const COMMANDS: Record<string, string> = {
  undoImport: "imports undo",
  retryImport: "imports retry",
  retryAfterImport: "after-import retry",
  downloadRejects: "imports rejects ID --sheet FILE.xlsx",
  listDatasets: "dataset list",
  listImports: "imports list",
  listSources: "source list",
  listWebhooks: "webhook list",
  listPeople: "people list",
  listTokens: "token list",
} satisfies Record<(typeof actionRemedies)[number], string>;

/** A remedy as a command, a key of a definition, or a flag. */
export function remedyText({ name, value }: Remedy): string {
  const argument = value === undefined || typeof value === "boolean" ? "" : ` ${value}`;
  if (name in COMMANDS) return `"millrace ${COMMANDS[name]}${argument}"`;
  const [owner, ...keys] = name.split(".");
  if (keys.length === 0)
    return `--${value === false ? "no-" : ""}${name.replace(/[A-Z]/g, "-$&").toLowerCase()}${argument}`;
  const setting = `"${keys.at(-1)}"${value === undefined ? "" : `: ${JSON.stringify(value)}`}`;
  return `${setting} in the ${owner}'s ${keys.length > 1 ? `"${keys[0]}"` : "definition"}`;
}

/** The message, followed by its remedies in the terms of the command line. */
export function withRemedies({ message, remedies = [] }: Pick<Notice, "message" | "remedies">): string {
  // No full stop follows, since it would look like part of a value such as the decimal mark.
  return remedies.length === 0 ? message : `${message} Use: ${remedies.map(remedyText).join(" or ")}`;
}
