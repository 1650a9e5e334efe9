import type { ReactNode } from "react";
import { signedInCaller } from "@/app/_server/page";
import { CallerProvider } from "@/components/shell/caller";
import { SessionDialog } from "@/components/shell/session-dialog";
import { Shell } from "@/components/shell/shell";

export default async function AppLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <CallerProvider caller={await signedInCaller()}>
      <Shell>{children}</Shell>
      <SessionDialog />
    </CallerProvider>
  );
}
