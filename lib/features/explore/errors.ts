import { MillraceError } from "@/lib/core/errors";

export const VIEW_EXISTS = "VIEW_EXISTS";

export const viewExists = (name: string): MillraceError =>
  new MillraceError(VIEW_EXISTS, {
    en: `A view named "${name}" exists already. Replace it, or choose another name.`,
    zh: `已有名为“${name}”的视图。请替换它，或换一个名字。`,
    kind: "conflict",
  });
