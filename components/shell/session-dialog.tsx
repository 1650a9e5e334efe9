"use client";

import { useTranslations } from "next-intl";
import { Dialog } from "radix-ui";
import { type ReactNode, useEffect, useRef, useSyncExternalStore } from "react";
import { SignInForm } from "@/components/people/sign-in-form";
import type { Caller } from "@/lib/core/roles";
import { createClient } from "@/server/api/client";
import { useCaller } from "./caller";
import { hasSessionEnded, resumeSession, watchSession } from "./session";

/** The shared client would wait for the very sign-in that this one asks about. */
const plainApi = createClient((path, init) => fetch(path, init));

/** Requests that wait must never be sent in another person's name, so for anybody else the page is loaded anew. */
async function resumeIfSignedIn({ id, role }: Caller): Promise<void> {
  const present = await plainApi("GET /me");
  if (present.id === id && present.role === role) resumeSession();
  else location.reload();
}

/** Covers the page while nobody is signed in. */
export function SessionDialog(): ReactNode {
  const t = useTranslations("shell.session");
  const people = useTranslations("people");
  const caller = useCaller();
  const hasEnded = useSyncExternalStore(watchSession, hasSessionEnded, () => false);
  const focused = useRef<Element>(null);
  useEffect(() => {
    // The reader may have signed in in another tab.
    const check = (): void => void (hasEnded && resumeIfSignedIn(caller).catch(() => {}));
    window.addEventListener("focus", check);
    return () => window.removeEventListener("focus", check);
  }, [hasEnded, caller]);
  return (
    <Dialog.Root open={hasEnded}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-60 bg-sunken" />
        <Dialog.Content
          className="fixed inset-x-3 top-[16vh] z-60 mx-auto flex max-h-[80vh] max-w-md flex-col gap-4 overflow-y-auto rounded-xl border bg-surface p-6 shadow-float outline-none"
          onOpenAutoFocus={() => void (focused.current = document.activeElement)}
          onCloseAutoFocus={() => focused.current instanceof HTMLElement && focused.current.focus()}
        >
          <div>
            <Dialog.Title className="text-lg font-semibold">{t("title")}</Dialog.Title>
            <Dialog.Description className="mt-1 text-muted">
              {t("description", { name: caller.name })}
            </Dialog.Description>
          </div>
          <SignInForm onSignedIn={() => resumeIfSignedIn(caller)} />
          <p className="text-muted">{people("signIn.help")}</p>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
