"use client";

import { MenuIcon } from "lucide-react";
import { useTranslations } from "next-intl";
import Link from "next/link";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { UploadStatus, UploadWatcher } from "@/components/upload/lazy-status";
import { AccountMenu } from "./account-menu";
import { useHasRole } from "./caller";
import { Logo } from "./logo";
import { Navigation } from "./navigation";

const rail = "fixed inset-y-0 left-0 flex flex-col gap-2 overflow-y-auto bg-rail p-2.5";

/** The frame of every signed-in page: a sidebar on a wide screen, a bar and a drawer on a narrow one. */
export function Shell({ children }: { children: ReactNode }): ReactNode {
  const t = useTranslations("shell");
  const [drawerOpen, setDrawerOpen] = useState(false);
  const mayUpload = useHasRole("operator");
  const home = (
    <Link href="/" prefetch={false} className="flex h-12 shrink-0 items-center rounded-md px-2 outline-rail-accent">
      <Logo />
    </Link>
  );
  return (
    <>
      <header>
        <a href="#content" className="fixed -top-12 left-2 z-50 rounded-md bg-surface px-3 py-2 focus:top-2">
          {t("skip")}
        </a>
        <div className={`${rail} w-50 max-lg:hidden`}>
          {home}
          <Navigation />
          {mayUpload && <UploadStatus />}
          <AccountMenu />
        </div>
        <div className="flex items-center justify-between bg-rail px-2 lg:hidden">
          {home}
          <Dialog.Root open={drawerOpen} onOpenChange={setDrawerOpen}>
            <Dialog.Trigger aria-label={t("menu")} className="rounded-md p-2.5 text-rail-ink outline-rail-accent">
              <MenuIcon className="size-5" />
            </Dialog.Trigger>
            <Dialog.Portal>
              <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
              <Dialog.Content aria-describedby={undefined} className={`${rail} z-40 w-64`}>
                <Dialog.Title className="flex h-12 shrink-0 items-center px-2">
                  <Logo />
                </Dialog.Title>
                <Navigation onNavigate={() => setDrawerOpen(false)} />
                {mayUpload && <UploadStatus onNavigate={() => setDrawerOpen(false)} />}
                <AccountMenu />
              </Dialog.Content>
            </Dialog.Portal>
          </Dialog.Root>
        </div>
      </header>
      <main id="content" className="flex min-w-0 flex-col gap-4 p-4 lg:ml-50 lg:px-6 lg:py-5">
        {children}
      </main>
      {mayUpload && <UploadWatcher />}
    </>
  );
}
