"use client";

import { useIsFetching, useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactNode, useContext, useMemo, useState } from "react";
import { refetchFailed } from "@/components/api";
import { narrowFilter } from "@/lib/core/filter/edit";
import type { Outline } from "@/lib/core/query/replies";
import type { Cell } from "@/lib/core/query/types";
import { followsNewRows, fromTheTop, presetMinutes, type SetUrl, useUrlState } from "./url-state";

/** Which rows are meant, as the API takes it. */
interface Selection {
  dataset: string;
  from?: string;
  to?: string;
  where?: string;
  import?: number;
  at: number;
  /** Sent only so that answers from before an undo are not taken from the cache. */
  epoch: number;
}

type Bounds = Pick<Selection, "from" | "to">;

function lastMinutes(minutes: number, nowMs: number): Bounds {
  const spell = (ms: number): string => `${new Date(ms).toISOString().slice(0, 19)}Z`;
  return { from: spell(nowMs - minutes * 60_000), to: spell(nowMs) };
}

/** What every part of the explorer shares. It stays the same while pages turn. */
interface Scope {
  /** The dataset as it was when this search began. */
  outline: Outline;
  selection: Selection;
  /** Nobody chose a range, so it is the six months that the explorer opens on. */
  isOpening: boolean;
  /** Live has moved the same search on, so its last answers stay in view as they are until the next have come. */
  isFollowing: boolean;
  /** The range as it would be at another moment. Only one such as "last 15 minutes" moves. */
  boundsAt(nowMs: number): Bounds;
  setUrl: SetUrl;
  narrow(column: string, value: Cell, include: boolean): void;
  /** Moves the search on to the newest publish number, and asks again for what failed. */
  refresh(): void;
}

const ScopeContext = createContext<Scope | null>(null);

export function useScope(): Scope {
  const scope = useContext(ScopeContext);
  if (!scope) throw new Error("useScope works only inside the explorer");
  return scope;
}

/** Holds a search at one publish number, so that an import does not shift the pages under the reader. */
export function ScopeProvider({ latest, children }: { latest: Outline; children: ReactNode }): ReactNode {
  const [url, setUrl] = useUrlState();
  const queries = useQueryClient();
  const [refreshes, setRefreshes] = useState(0);
  const search = { where: url.where, from: url.from, to: url.to, range: url.range, importId: url.import };
  const key = JSON.stringify([search, refreshes, latest.epoch]);
  const hold = () => ({ ...search, key, outline: latest, nowMs: Date.now(), byLive: false });
  const [held, setHeld] = useState(hold);
  const follows = followsNewRows(url);
  // Live waits for the answers that are on their way, or a slow filter would never get one.
  const isBusy = useIsFetching({ predicate: ({ queryKey }) => follows && "at" in Object(queryKey[1]) }) > 0;
  if (held.key !== key) setHeld(hold);
  else if (follows && !isBusy && held.outline.publish !== latest.publish) setHeld(() => ({ ...hold(), byLive: true }));
  const isFollowing = follows && held.byLive;

  const scope = useMemo((): Scope => {
    const { where, from, to, range, importId, outline, nowMs } = held;
    const isOpening = outline.opening !== null && !from && !to && !range && importId === null;
    const chosen = { from: (isOpening ? outline.opening?.from : from) || undefined, to: to || undefined };
    const boundsAt = (atMs: number): Bounds =>
      outline.time === null ? {} : range && range !== "all" ? lastMinutes(presetMinutes[range], atMs) : chosen;
    return {
      outline,
      selection: {
        dataset: outline.dataset,
        ...boundsAt(nowMs),
        where: where || undefined,
        import: importId ?? undefined,
        at: outline.publish,
        epoch: outline.epoch,
      },
      isOpening,
      isFollowing,
      boundsAt,
      setUrl,
      narrow(column, value, include) {
        const choice = { column, value: value === null ? null : String(value), include };
        void setUrl({ where: narrowFilter(where, outline.columns, choice), ...fromTheTop });
      },
      refresh() {
        setRefreshes((count) => count + 1);
        refetchFailed(queries);
      },
    };
  }, [held, isFollowing, setUrl, queries]);

  return <ScopeContext value={scope}>{children}</ScopeContext>;
}
