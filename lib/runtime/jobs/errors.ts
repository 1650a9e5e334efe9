import { MillraceError } from "@/lib/core/errors";
import { termInChinese } from "@/lib/core/terms";

export const jobNotFound = (id: number): MillraceError =>
  new MillraceError("JOB_NOT_FOUND", {
    en: `There is no job ${id}.`,
    zh: `没有编号为 ${id} 的任务。`,
    kind: "notFound",
  });

export const cancelled = (): MillraceError =>
  new MillraceError("CANCELLED", { en: "It was cancelled.", zh: "已取消。", kind: "conflict" });

export const interrupted = (): MillraceError =>
  new MillraceError("HANDED_BACK", {
    en: "It is paused, and will resume automatically.",
    zh: "已暂停，稍后会自动继续。",
    kind: "unavailable",
  });

export const keepsCrashing = (times: number): MillraceError =>
  new MillraceError("JOB_KEEPS_CRASHING", {
    en: `Its worker died ${times} times in a row without getting further. Check the worker's memory and log, then retry.`,
    zh: `工作进程连续 ${times} 次在毫无进展时退出。请检查其内存和日志，然后重试。`,
  });

export const wrongState = (id: number, state: string, verb: { en: string; zh: string }): MillraceError =>
  new MillraceError("WRONG_STATE", {
    en: `Job ${id} is ${state}, so it cannot be ${verb.en}.`,
    zh: `第 ${id} 号任务的状态是${termInChinese(state)}，无法${verb.zh}。`,
    kind: "conflict",
  });
