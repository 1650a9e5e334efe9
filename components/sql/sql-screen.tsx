"use client";

import type { ReactCodeMirrorRef } from "@uiw/react-codemirror";
import { Download, Play, SquareTerminal } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useRef, useState, useSyncExternalStore } from "react";
import { api } from "@/components/api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { useFormat } from "@/components/ui/format";
import { Menu, MenuItem } from "@/components/ui/menu";
import { ErrorNotice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { SkeletonRows } from "@/components/ui/skeleton";
import { exportFormats } from "@/lib/core/query/types";
import type { Input } from "@/server/api/client";
import { quoteName } from "./completion";
import { Editor } from "./editor";
import { ResultTable } from "./result-table";
import { TableList } from "./table-list";
import { useCancellable } from "./use-cancellable";
import { useTables } from "./use-tables";

/** The statement outlasts a visit to another page, for as long as the browser's tab is open. */
const DRAFT_KEY = "millrace-sql";
const neverChanges = () => (): void => {};

async function runStatement(statement: string, signal: AbortSignal) {
  const startMs = performance.now();
  return { result: await api("POST /sql", { statement }, { signal }), ms: performance.now() - startMs };
}

/** A statement can be too long for a link's address, so the file is fetched first and then saved. */
async function saveResult(input: Input<"POST /sql/export">, signal: AbortSignal): Promise<void> {
  const response = await api("POST /sql/export", input, { signal });
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: `result.${input.format}` }).click();
  URL.revokeObjectURL(href);
}

export function SqlScreen(): ReactNode {
  const [t, common, words] = [useTranslations("sql"), useTranslations("common"), useTranslations("explore.export")];
  const format = useFormat();
  const tables = useTables();
  const editor = useRef<ReactCodeMirrorRef>(null);
  const draft = useSyncExternalStore(
    neverChanges,
    () => sessionStorage.getItem(DRAFT_KEY),
    () => null,
  );
  const [edited, setEdited] = useState<string>();
  const statement = edited ?? draft ?? "";
  const [run, save] = [useCancellable(runStatement), useCancellable(saveResult)];
  const isBusy = run.isPending || save.isPending;

  function edit(text: string): void {
    setEdited(text);
    sessionStorage.setItem(DRAFT_KEY, text);
  }
  function start(text: string = statement): void {
    if (isBusy || !text.trim()) return;
    save.reset();
    run.mutate(text);
  }
  function insert(text: string): void {
    const view = editor.current?.view;
    view?.dispatch(view.state.replaceSelection(text));
    view?.focus();
  }

  const first = tables?.find(({ columns }) => columns.length > 0);
  const example = first && `SELECT count(*) AS total FROM ${quoteName(first.name)}`;
  const { result, ms = 0 } = run.data ?? {};
  const isOutdated = !run.isIdle && run.variables.trim() !== statement.trim();
  const controls = (
    <div className="flex flex-wrap items-center gap-2">
      <Button variant="primary" busy={run.isPending} disabled={isBusy || !statement.trim()} onClick={() => start()}>
        <Play />
        {t("run")}
      </Button>
      {isBusy && <Button onClick={(run.isPending ? run : save).cancel}>{common("cancel")}</Button>}
      {isOutdated && <Badge tone="warn">{t("edited")}</Badge>}
      <span className="ml-auto text-xs text-muted">{t("keys")}</span>
    </div>
  );
  const exportButton = (
    <Button busy={save.isPending}>
      <Download />
      {words("title")}
    </Button>
  );
  const exportMenu = run.isSuccess && (
    <Menu trigger={exportButton}>
      {exportFormats.map((each) => (
        <MenuItem key={each} onSelect={() => save.mutate({ statement: run.variables, format: each })}>
          {words(`${each}.name`)}
        </MenuItem>
      ))}
    </Menu>
  );
  const summary =
    result && t(result.more ? "partial" : "whole", { rows: result.rows.length, time: format.duration(ms) });
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} />
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_17rem]">
        <div className="flex min-w-0 flex-col gap-4">
          <Card flush footer={controls} className="focus-within:border-accent">
            <Editor ref={editor} value={statement} tables={tables} onChange={edit} onRun={start} />
          </Card>
          <ErrorNotice
            error={run.error ?? save.error}
            tone={isOutdated ? "neutral" : "danger"}
            className="[&_p]:font-mono [&_p]:text-xs [&_p]:whitespace-pre-wrap"
          />
          {!run.isError && (
            <Card flush title={t("result")} description={summary} actions={exportMenu}>
              {run.isPending && <SkeletonRows />}
              {result && <ResultTable key={run.submittedAt} result={result} />}
              {run.isIdle && (
                <EmptyState icon={<SquareTerminal />} title={t("idle")}>
                  {example && !statement.trim() && (
                    <Button onClick={() => (edit(example), start(example))}>
                      {t("example", { name: first.name })}
                    </Button>
                  )}
                </EmptyState>
              )}
            </Card>
          )}
        </div>
        <TableList tables={tables} onInsert={insert} />
      </div>
    </>
  );
}
