"use client";

import { LoaderCircle } from "lucide-react";
import Link from "next/link";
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

export interface ButtonLook {
  variant?: keyof typeof variants;
  /** An `icon` button needs an `aria-label`. */
  size?: keyof typeof sizes;
  className?: string;
}

export interface ButtonProps extends ButtonLook, ComponentProps<"button"> {
  /** Shows a spinner and takes no clicks. A button that has it, true or false, takes a double click as one. */
  busy?: boolean;
}

function classesOf({ variant = "secondary", size = "md", className }: ButtonLook): string {
  return cn(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors disabled:pointer-events-none disabled:opacity-50",
    variants[variant],
    sizes[size],
    className,
  );
}

export function ButtonLink({
  variant,
  size,
  className,
  ...props
}: ButtonLook & ComponentProps<typeof Link>): ReactNode {
  return <Link className={classesOf({ variant, size, className })} {...props} />;
}

export function Button({ variant, size, busy, className, children, onClick, ...props }: ButtonProps): ReactNode {
  const clickedAtMs = useRef(-Infinity);
  function clickOnce(event: MouseEvent<HTMLButtonElement>): void {
    if (busy || event.detail > 1 || event.timeStamp - clickedAtMs.current < BUSY_DELAY_MS)
      return event.preventDefault();
    clickedAtMs.current = event.timeStamp;
    onClick?.(event);
  }

  return (
    <button
      type="button"
      className={cn(classesOf({ variant, size, className }), busy && "opacity-50 [&>svg:not(:first-child)]:hidden")}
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
