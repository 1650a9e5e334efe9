import type { SourceDefinition } from "../definition";
import type { Connection } from "./connection";
import { openLocal, refuseOwnData } from "./local";

async function open(source: SourceDefinition, dataFolder: string): Promise<Connection> {
  switch (new URL(source.url).protocol) {
    case "file:":
      // Checked on every connection, because a folder can become a link after the source was saved.
      await refuseOwnData(source, dataFolder);
      return openLocal(source);
    case "sftp:":
      return (await import("./sftp")).openSftp(source);
    default:
      return (await import("./ftp")).openFtp(source);
  }
}

export async function connect(source: SourceDefinition, dataFolder: string): Promise<Connection> {
  const connection = await open(source, dataFolder);
  return {
    ...connection,
    // A server reads a folder in several steps, and may give a name in more than one of them.
    async list(folder, needsTime) {
      const entries = await connection.list(folder, needsTime);
      return [...new Map(entries.map((entry) => [entry.raw, entry])).values()];
    },
  };
}
