"use client";

import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Failure, Notice, Remedy } from "@/lib/core/errors";
import type { RemedyName } from "@/lib/core/remedies";
import { Button } from "./button";
import { cn } from "./cn";
import { type Tone, toneClasses } from "./tone";

const icons = { neutral: Info, accent: Info, ok: CircleCheck, warn: TriangleAlert, danger: CircleAlert };

interface CalloutProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Callout({ tone = "accent", title, action, className, children }: CalloutProps): ReactNode {
  const Icon = icons[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : undefined}
      className={cn("flex gap-2.5 rounded-lg border border-current/20 px-3 py-2", toneClasses[tone], className)}
    >
      <Icon className="mt-0.5" />
      <div className="min-w-0 grow wrap-anywhere text-ink">
        {title && <p className="font-semibold">{title}</p>}
        {children}
      </div>
      {action && <div className="-my-1 shrink-0 self-center">{action}</div>}
    </div>
  );
}

function isNotice(value: unknown): value is Notice & Pick<Failure, "fields"> {
  return typeof value === "object" && value !== null && "messageZh" in value;
}

/** Words for a `Notice` or a `MillraceError` in the reader's language. Anything else is a request that got no answer. */
export function useErrorText(): (error: unknown) => string {
  const locale = useLocale();
  const t = useTranslations("common");
  return (error) => {
    if (!isNotice(error)) return t("unreachable");
    // The message of refused input is for programs, and holds the fields' paths.
    const texts = (error.fields ?? [error]).map(({ message, messageZh }) => (locale === "zh-CN" ? messageZh : message));
    return [...new Set(texts)].join("\n");
  };
}

export function NoticeText({ notice }: { notice: Pick<Notice, "message" | "messageZh"> }): ReactNode {
  return useErrorText()(notice);
}

/** What a screen does for each remedy that it can apply. */
export type RemedyHandlers = Partial<Record<RemedyName, (value: Remedy["value"]) => void>>;

interface RemedyButtonsProps {
  remedies: Remedy[] | undefined;
  onRemedy: RemedyHandlers;
}

/** A button for each remedy that has a handler. */
export function RemedyButtons({ remedies = [], onRemedy }: RemedyButtonsProps): ReactNode {
  const t = useTranslations("remedies");
  const offered = remedies.filter(({ name }) => onRemedy[name]);
  if (offered.length === 0) return null;
  return (
    <div className="mt-2 flex flex-wrap gap-2">
      {offered.map(({ name, value }) => (
        <Button key={`${name}=${value}`} size="sm" onClick={() => onRemedy[name]?.(value)}>
          {t(name.replaceAll(".", "_"), { value: String(value ?? "unset") })}
        </Button>
      ))}
    </div>
  );
}

interface ErrorNoticeProps extends Omit<CalloutProps, "children"> {
  /** A `Notice`, or whatever a query or an action threw. With none, nothing shows. */
  error: unknown;
  onRetry?(): void;
  onRemedy?: RemedyHandlers;
}

export function ErrorNotice({ error, onRetry, onRemedy, ...callout }: ErrorNoticeProps): ReactNode {
  const t = useTranslations("common");
  const errorText = useErrorText();
  if (!error) return null;
  const retry = onRetry && (
    <Button size="sm" onClick={() => onRetry()}>
      {t("tryAgain")}
    </Button>
  );
  return (
    <Callout tone="danger" action={retry} {...callout}>
      <p className="whitespace-pre-line">{errorText(error)}</p>
      {onRemedy && isNotice(error) && <RemedyButtons remedies={error.remedies} onRemedy={onRemedy} />}
    </Callout>
  );
}
