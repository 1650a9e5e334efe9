"use client";

import { LoaderCircle } from "lucide-react";
import { Slot } from "radix-ui";
import { type ComponentProps, type MouseEvent, type ReactNode, useRef } from "react";
import { cn } from "./cn";

const variants = {
  primary: "bg-accent text-on-accent shadow-card hover:brightness-110",
  secondary: "border border-line-strong bg-surface text-ink shadow-card hover:bg-sunken",
  ghost: "text-muted hover:bg-sunken hover:text-ink",
  danger: "bg-danger text-on-accent shadow-card hover:brightness-110",
};

const sizes = { sm: "h-7 px-2 text-xs", md: "h-8 px-3", lg: "h-10 px-4 text-base", icon: "size-8" };

/** `busy` comes a render after the click, and a second click can come sooner. */
const BUSY_DELAY_MS = 50;

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  /** An `icon` button needs an `aria-label`. */
  size?: keyof typeof sizes;
  /** Shows a spinner and takes no clicks. A button that has it, true or false, takes a double click as one. */
  busy?: boolean;
  /** Styles its one child, such as a link, instead of rendering a button. */
  asChild?: boolean;
}

export function Button({
  variant = "secondary",
  size = "md",
  busy,
  asChild,
  className,
  children,
  onClick,
  ...props
}: ButtonProps): ReactNode {
  const clickedAtMs = useRef(-Infinity);
  function clickOnce(event: MouseEvent<HTMLButtonElement>): void {
    if (busy || event.detail > 1 || event.timeStamp - clickedAtMs.current < BUSY_DELAY_MS)
      return event.preventDefault();
    clickedAtMs.current = event.timeStamp;
    onClick?.(event);
  }

  const classes = cn(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors disabled:pointer-events-none disabled:opacity-50",
    variants[variant],
    sizes[size],
    busy && "opacity-50 [&>svg:not(:first-child)]:hidden",
    className,
  );
  if (asChild) {
    return (
      <Slot.Root className={classes} onClick={onClick} {...props}>
        {children}
      </Slot.Root>
    );
  }
  return (
    <button
      type="button"
      className={classes}
      // A disabled button would lose the keyboard's focus.
      aria-disabled={busy || undefined}
      aria-busy={busy}
      onClick={busy === undefined ? onClick : clickOnce}
      {...props}
    >
      {busy && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}
