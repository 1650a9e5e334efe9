"use client";

import { Search, Undo2, X } from "lucide-react";
import { useTranslations } from "next-intl";
import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { useErrorText } from "@/components/ui/notice";
import { checkFilter } from "@/lib/core/filter/bind";
import { completionAt } from "@/lib/core/filter/complete";
import { onOneLine } from "@/lib/core/filter/edit";
import { useScope } from "./scope";
import { SuggestionList } from "./suggestion-list";
import { fromTheTop } from "./url-state";
import { useKeys } from "./use-keys";
import { type Suggestion, useSuggestions } from "./use-suggestions";

export function QueryBar(): ReactNode {
  const t = useTranslations("explore.search");
  const errorText = useErrorText();
  const { outline, selection, setUrl, refresh } = useScope();
  const applied = useMemo(() => onOneLine(selection.where ?? "", outline.columns), [selection, outline]);
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState({ applied, text: applied, tried: true });
  if (draft.applied !== applied) setDraft({ applied, text: applied, tried: true });
  const { text } = draft;
  /** The caret's place while suggestions are open. */
  const [caret, setCaret] = useState<number | null>(null);
  const [active, setActive] = useState(-1);
  const [scrollLeft, setScrollLeft] = useState(0);

  const typing = caret === null ? null : completionAt(text, caret, outline.columns);
  const suggestions = useSuggestions(typing);
  const { mistake } = useMemo(() => checkFilter(text, outline), [text, outline]);
  // Half a filter is no mistake while it is being typed.
  const shown = draft.tried ? mistake : undefined;

  const isUnapplied = text.trim() !== applied.trim();

  useKeys({ "/": () => input.current?.focus() });
  useLayoutEffect(() => {
    if (caret !== null && input.current?.selectionStart !== caret) input.current?.setSelectionRange(caret, caret);
  }, [caret, text]);

  function suggestAt(place: number | null): void {
    setCaret(place);
    setActive(-1);
  }

  function edit(next: string, place: number | null): void {
    setDraft({ applied, text: next, tried: false });
    suggestAt(place);
  }

  function accept(suggestion: Suggestion): void {
    if (!typing) return;
    const head = text.slice(0, typing.start) + suggestion.text;
    edit(head + text.slice(typing.end), head.length);
  }

  function submit(): void {
    suggestAt(null);
    setDraft({ ...draft, tried: true });
    if (mistake) return input.current?.focus();
    if (text.trim() === applied) refresh();
    else void setUrl({ where: text.trim(), ...fromTheTop });
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    // While Chinese is being composed, these keys belong to the input method.
    if (event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chosen = suggestions[active];
    if (step && caret === null) suggestAt(event.currentTarget.selectionStart);
    else if (step) setActive(((active + step + suggestions.length + 2) % (suggestions.length + 1)) - 1);
    else if (chosen && (event.key === "Enter" || event.key === "Tab")) accept(chosen);
    else if (event.key === "Escape" && suggestions.length === 0) return event.currentTarget.blur();
    else return ["Escape", "ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key) ? suggestAt(null) : undefined;
    event.preventDefault();
  }

  return (
    <search className="min-w-0 grow basis-80">
      <Form className="flex-row gap-2" onSubmit={submit}>
        <div className="relative min-w-0 grow">
          <Input
            ref={input}
            // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- this is an input
            role="combobox"
            aria-label={t("label")}
            aria-autocomplete="list"
            aria-expanded={suggestions.length > 0}
            aria-controls={id}
            aria-activedescendant={suggestions[active] && `${id}-${active}`}
            aria-invalid={Boolean(shown)}
            aria-describedby={shown && `${id}-mistake`}
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            enterKeyHint="search"
            placeholder={t("placeholder")}
            className="h-9 px-8 font-mono text-xs shadow-card"
            value={text}
            onChange={({ target }) => edit(target.value, target.selectionStart)}
            onClick={({ currentTarget }) => text === "" && suggestAt(currentTarget.selectionStart)}
            onScroll={({ currentTarget }) => setScrollLeft(currentTarget.scrollLeft)}
            onBlur={() => suggestAt(null)}
            onKeyDown={onKeyDown}
          />
          <Search className="pointer-events-none absolute top-2.5 left-2.5 text-muted" />
          {shown && (
            <div aria-hidden className="pointer-events-none absolute inset-x-8.25 inset-y-0 overflow-hidden">
              <div className="font-mono text-xs/9 whitespace-pre text-transparent" style={{ marginLeft: -scrollLeft }}>
                {text.slice(0, shown.place.start)}
                <span data-mistake className="border-b-2 border-danger bg-danger/15 py-0.5">
                  {text.slice(shown.place.start, shown.place.end)}
                </span>
              </div>
            </div>
          )}
          {text && (
            <Button
              variant="ghost"
              size="icon"
              aria-label={t("clear")}
              className="absolute top-1 right-1 size-7"
              onClick={() => {
                edit("", null);
                if (applied) void setUrl({ where: null, ...fromTheTop });
              }}
            >
              <X />
            </Button>
          )}
          <SuggestionList id={id} suggestions={suggestions} active={active} onAccept={accept} />
        </div>
        {isUnapplied && (
          <div className="flex items-center">
            <Badge tone="warn">{t("unapplied")}</Badge>
            <Button
              variant="ghost"
              size="icon"
              aria-label={t("revert")}
              title={t("revert")}
              onClick={() => edit(applied, null)}
            >
              <Undo2 />
            </Button>
          </div>
        )}
        <Button type="submit" variant="primary" className="h-9">
          {t("submit")}
        </Button>
      </Form>
      {shown && (
        <p id={`${id}-mistake`} role="alert" className="mt-1 text-xs wrap-anywhere text-danger">
          {errorText(shown.error)}
        </p>
      )}
    </search>
  );
}
