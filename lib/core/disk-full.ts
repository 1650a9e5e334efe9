import { MillraceError } from "./errors";

export const diskFull = (cause: unknown): MillraceError =>
  new MillraceError("DISK_FULL", {
    en: "The disk is full. Free some space; work that has begun will then resume automatically.",
    zh: "磁盘已满。请释放空间，已开始的任务随后会自动继续。",
    kind: "unavailable",
    cause,
  });
