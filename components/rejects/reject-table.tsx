"use client";

import { useLocale, useTranslations } from "next-intl";
import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Count, Time } from "@/components/ui/format";
import { type Heading, ListTable } from "@/components/ui/list-table";
import { Td, Tr } from "@/components/ui/table";
import type { Reject } from "@/lib/convert/types";
import type { ListedReject } from "@/lib/features/imports/rejects/list";
import { reasonText } from "@/lib/formats/reasons";
import { DismissButton } from "./dismiss-button";

const SHOWN_LENGTH = 160;

export function Reason({ reject: { cause, reason, column } }: { reject: Omit<Reject, "row" | "text"> }): ReactNode {
  const locale = useLocale();
  return (
    <>
      <Badge tone={cause === "unreadable" ? "warn" : "neutral"} className="h-auto min-h-5 whitespace-normal">
        {reasonText(reason, locale)}
      </Badge>
      {column !== null && <span className="ml-1.5 font-mono text-xs wrap-anywhere text-muted">{column}</span>}
    </>
  );
}

export function RecordText({ text }: { text: string }): ReactNode {
  const look = "font-mono text-xs leading-5 wrap-anywhere";
  if (text.length <= SHOWN_LENGTH) return <p className={`${look} whitespace-pre-wrap`}>{text}</p>;
  return (
    <details className={`group ${look}`}>
      <summary className="cursor-pointer">
        {text.slice(0, SHOWN_LENGTH / 4)}
        <span className="group-open:hidden">{text.slice(SHOWN_LENGTH / 4, SHOWN_LENGTH)}</span>…
      </summary>
      <p className="mt-1 max-h-80 overflow-y-auto whitespace-pre-wrap">{text}</p>
    </details>
  );
}

type ShownReject = Reject & Partial<ListedReject>;

export function useOriginHeadings(withImport: boolean): Heading[] {
  const t = useTranslations("rejects");
  return [...(withImport ? [t("import")] : []), { numeric: t("row") }, t("reason")];
}

/** The cells that say where a reject came from, and why. */
export function RejectOrigin({ reject, withImport }: { reject: ShownReject; withImport: boolean }): ReactNode {
  return (
    <>
      {withImport && (
        <Td className="max-w-48">
          <Link href={`/imports/${reject.import}`} prefetch={false} className="link block truncate">
            {reject.file}
          </Link>
          <Time value={reject.importedAt!} className="text-xs whitespace-nowrap text-muted" />
        </Td>
      )}
      <Td numeric>
        <Count value={reject.row} />
      </Td>
      <Td className="min-w-44">
        <Reason reject={reject} />
      </Td>
    </>
  );
}

export function RejectTable({
  rejects,
  withImport = false,
  mayDismiss = false,
}: {
  rejects: ShownReject[];
  withImport?: boolean;
  mayDismiss?: boolean;
}): ReactNode {
  const t = useTranslations("rejects");
  return (
    <ListTable
      label={t("title")}
      headings={[...useOriginHeadings(withImport), t("record"), ...(mayDismiss ? [{ numeric: t("actions") }] : [])]}
    >
      {rejects.map((reject) => (
        <Tr key={`${reject.import} ${reject.row}`} className="align-top">
          <RejectOrigin reject={reject} withImport={withImport} />
          <Td className="w-3/5 min-w-64">
            <RecordText text={reject.text} />
          </Td>
          {mayDismiss && (
            <Td numeric>
              <DismissButton reject={{ import: reject.import!, row: reject.row }} />
            </Td>
          )}
        </Tr>
      ))}
    </ListTable>
  );
}
