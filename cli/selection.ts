import { type Command, Option } from "commander";
import { orders } from "@/lib/core/query/types";

/** For a command that reads some of a dataset's rows. */
export function withSelectionOptions(command: Command): Command {
  return command
    .option("--from <time>", "start, in the dataset's zone: 2026-03-01 or '2026-03-01 09:05'")
    .option("--to <time>", "end, with all of the day, minute or second that it names")
    .option("--where <filter>", "such as 'level:ERROR status:>=500 timeout'");
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const sortOption = (): Option =>
  new Option("--sort <column>", "sort by a column; --sort=-COLUMN descends, and empty cells come last");

export const orderOption = (): Option =>
  new Option("--order <order>", "default: newest first, or file order without a time column").choices(orders);
