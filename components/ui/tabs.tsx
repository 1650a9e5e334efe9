"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import { Tabs as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { Count } from "./format";

const list = "flex gap-1 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]";
const tab =
  "flex h-9 shrink-0 items-center gap-1.5 border-b-2 border-transparent px-2.5 font-medium text-muted -outline-offset-2 hover:text-ink";
const chosen = "border-accent text-ink";

interface TabsProps<Value extends string> {
  label: string;
  tabs: { value: Value; label: ReactNode; count?: number }[];
  value: Value;
  onChange(value: Value): void;
  className?: string;
  /** What the chosen tab shows. */
  children: ReactNode;
}

export function Tabs<Value extends string>({
  label,
  tabs,
  value,
  onChange,
  className,
  children,
}: TabsProps<Value>): ReactNode {
  return (
    <Radix.Root value={value} onValueChange={(next) => onChange(next as Value)} className={className}>
      <Radix.List aria-label={label} className={list}>
        {tabs.map((each) => (
          <Radix.Trigger key={each.value} value={each.value} className={cn(tab, each.value === value && chosen)}>
            {each.label}
            {each.count !== undefined && (
              <Count value={each.count} className="rounded-full bg-line/60 px-1.5 text-xs font-normal" />
            )}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content value={value} className="flex flex-col gap-4 pt-4 outline-none" tabIndex={-1}>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

/** Tabs that are pages of their own. */
export function LinkTabs({ label, tabs }: { label: string; tabs: { href: string; label: ReactNode }[] }): ReactNode {
  const pathname = usePathname();
  return (
    <nav aria-label={label} className={list}>
      {tabs.map(({ href, label: text }) => (
        <Link
          key={href}
          href={href}
          aria-current={href === pathname ? "page" : undefined}
          className={cn(tab, href === pathname && chosen)}
        >
          {text}
        </Link>
      ))}
    </nav>
  );
}
