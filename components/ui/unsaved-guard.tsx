"use client";

import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { type ReactNode, useContext, useEffect, useState } from "react";
import { DialogEditsContext, DiscardQuestion } from "./dialog";
import { historyListeners } from "./history-listener";

/** A page can have several guards, and one answer is for them all. */
let isLeaving = false;

/** Where a click leads, if it replaces this page with another of the app. */
function pageOf(click: MouseEvent): string | undefined {
  const link = click.target instanceof Element ? click.target.closest("a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || link.target || link.origin !== location.origin) return undefined;
  if (click.ctrlKey || click.metaKey || click.shiftKey || click.altKey) return undefined;
  const stays = link.pathname === location.pathname || link.pathname.startsWith("/api/");
  return stays ? undefined : link.pathname + link.search + link.hash;
}

/** While it is mounted, a link, Back, a reload and the closing of the dialog around it each ask first. */
export function UnsavedGuard(): ReactNode {
  const [router, pathname, search] = [useRouter(), usePathname(), useSearchParams()];
  const [asked, setAsked] = useState<{ leave(): void }>();
  const holdDialog = useContext(DialogEditsContext);
  useEffect(() => holdDialog?.(), [holdDialog]);

  useEffect(() => {
    isLeaving = false;
    const here = { state: history.state, href: location.href };

    function onUnload(event: BeforeUnloadEvent): void {
      if (!isLeaving) event.preventDefault();
    }
    function onClick(event: MouseEvent): void {
      const page = pageOf(event);
      if (!page) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      setAsked({ leave: () => router.push(page) });
    }
    function onHistoryMove(event: PopStateEvent): void {
      if (isLeaving || location.pathname === pathname) return;
      // Back cannot be cancelled. The router is kept from hearing of it, and this page's entry is put on top again.
      event.stopImmediatePropagation();
      history.pushState(here.state, "", here.href);
      setAsked({ leave: () => history.back() });
    }

    const listening = new AbortController();
    addEventListener("beforeunload", onUnload, { signal: listening.signal });
    addEventListener("click", onClick, { capture: true, signal: listening.signal });
    historyListeners.add(onHistoryMove);
    return () => {
      listening.abort();
      historyListeners.delete(onHistoryMove);
    };
  }, [router, pathname, search]);

  function leave(): void {
    isLeaving = true;
    asked?.leave();
  }
  return <DiscardQuestion open={asked !== undefined} onClose={() => setAsked(undefined)} onDiscard={leave} />;
}
