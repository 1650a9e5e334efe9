"use client";

import { Check } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { floatingPanel } from "./popover";

const item =
  "flex min-h-7 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-disabled:cursor-default data-disabled:opacity-50 data-highlighted:bg-accent-soft";

export function Menu({
  trigger,
  className,
  ...props
}: ComponentProps<typeof Radix.Content> & { trigger: ReactNode }): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="end"
          sideOffset={6}
          collisionPadding={8}
          className={cn(floatingPanel, "min-w-44 p-1", className)}
          {...props}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

export function MenuItem({
  danger,
  className,
  ...props
}: ComponentProps<typeof Radix.Item> & { danger?: boolean }): ReactNode {
  return <Radix.Item className={cn(item, danger && "text-danger", className)} {...props} />;
}

interface MenuChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: Record<Value, ReactNode>;
  onChange(value: Value): void;
}

/** One of several, with a tick beside the chosen. */
export function MenuChoice<Value extends string>({
  label,
  value,
  options,
  onChange,
}: MenuChoiceProps<Value>): ReactNode {
  return (
    <Radix.RadioGroup aria-label={label} value={value} onValueChange={(next) => onChange(next as Value)}>
      <Radix.Label className="px-2 py-1 text-xs text-muted">{label}</Radix.Label>
      {Object.entries<ReactNode>(options).map(([option, text]) => (
        <Radix.RadioItem key={option} value={option} className={item}>
          {text}
          <Radix.ItemIndicator className="ml-auto text-accent">
            <Check />
          </Radix.ItemIndicator>
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  );
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 border-t" />;
}
