"use client";

import { Copy } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "./button";
import { useToast } from "./toast";

/** `navigator.clipboard` is missing over plain HTTP, which is how many office networks reach Millrace. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

export function CopyButton({ text, children, ...button }: ButtonProps & { text: string }): ReactNode {
  const t = useTranslations("common");
  const toast = useToast();
  return (
    <Button {...button} onClick={() => copy(text) && toast.done(t("copied"))}>
      <Copy />
      {children ?? t("copy")}
    </Button>
  );
}
