/* oxlint-disable jsx-a11y/prefer-tag-over-role -- a native list cannot complete one word in the middle of a text */
"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { floatingPanel } from "@/components/ui/popover";
import type { Suggestion } from "./use-suggestions";

interface SuggestionListProps {
  id: string;
  suggestions: Suggestion[];
  active: number;
  onAccept(suggestion: Suggestion): void;
}

export function SuggestionList({ id, suggestions, active, onAccept }: SuggestionListProps): ReactNode {
  const t = useTranslations("explore.search");
  return (
    <div
      id={id}
      role="listbox"
      aria-label={t("suggestions")}
      hidden={suggestions.length === 0}
      className={cn(floatingPanel, "absolute top-10 left-0 w-full max-w-md p-1")}
    >
      {suggestions.map((suggestion, index) => (
        <div
          key={suggestion.text}
          id={`${id}-${index}`}
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          className="flex h-7 cursor-pointer items-center gap-4 rounded-md px-2 text-xs hover:bg-sunken aria-selected:bg-accent-soft"
          onMouseDown={(event) => {
            // The caret stays in the query bar.
            event.preventDefault();
            onAccept(suggestion);
          }}
        >
          <span className="grow truncate font-mono">{suggestion.label}</span>
          <span className="shrink-0 text-muted tabular-nums">{suggestion.note}</span>
        </div>
      ))}
    </div>
  );
}
