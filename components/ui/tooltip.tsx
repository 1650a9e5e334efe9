"use client";

import { Tooltip as Radix } from "radix-ui";
import type { ReactNode } from "react";

/** Its child must take focus, or a keyboard never sees the tip. */
export function Tooltip({ content, children }: { content: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Radix.Root>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={4}
          collisionPadding={8}
          className="z-50 max-w-xs rounded-md bg-ink px-2 py-1 text-xs wrap-anywhere text-canvas"
        >
          {content}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
