import { CommanderError } from "commander";
import { wrongInput } from "@/lib/core/request-errors";
import { printFailure } from "./output";
import { program } from "./program";

// EPIPE means that a reader such as `head` has closed the pipe, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
// If the log's reader has gone, Next would report that in the log, fail again, and so on for ever.
process.stderr.on("error", () => {});

async function main(): Promise<void> {
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) printFailure(error);
    else if (error.code === "commander.help") process.exitCode = error.exitCode && 2;
    else if (error.exitCode !== 0)
      printFailure(wrongInput(`${error.message.replace(/^error: /, "")} See "millrace --help".`));
  }
  // Drivers keep idle timers that would hold the process for seconds.
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}

// A command that is left waiting for nothing must not look like one that succeeded. 13 is Node's own status for that.
process.on("beforeExit", () => process.exit(13));
void main();
