"use client";

import { BellRing, Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi, useApiMutation } from "@/components/api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Confirm } from "@/components/ui/confirm";
import { EmptyState } from "@/components/ui/empty-state";
import { Time } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import type { WebhookView } from "@/lib/features/alerts/definition";
import { WebhookDialog } from "./webhook-form";

function WebhookItem({ webhook }: { webhook: WebhookView }): ReactNode {
  const [t, common] = [useTranslations("alerts"), useTranslations("common")];
  const remove = useApiMutation("DELETE /webhooks/:webhook");
  const { name, url, events, status } = webhook;
  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <span className="font-medium">{name}</span>
        <span className="mr-auto font-mono text-xs wrap-anywhere text-muted">{url}</span>
        {status.pending > 0 && <Badge tone="warn">{t("pending", { count: status.pending })}</Badge>}
        <span className="text-muted">
          {t("lastDelivery")}: {status.lastSentAt ? <Time relative value={status.lastSentAt} /> : common("never")}
        </span>
        <WebhookDialog webhook={webhook} trigger={<Button size="sm">{common("edit")}</Button>} />
        <Confirm
          danger
          title={t("deleteTitle", { name })}
          description={t("deleteText")}
          confirmLabel={common("delete")}
          onConfirm={() => remove.mutateAsync({ webhook: name })}
          trigger={<Button size="sm">{common("delete")}</Button>}
        />
      </div>
      <div className="flex flex-wrap gap-1">
        {events.map((event) => (
          <Badge key={event}>{t(`eventNames.${event.replace(".", "_")}`)}</Badge>
        ))}
      </div>
      {status.rateLimited && <p className="text-muted">{t("rateLimited")}</p>}
      <ErrorNotice error={status.error} />
    </li>
  );
}

export function WebhookList({ initial }: { initial: WebhookView[] }): ReactNode {
  const t = useTranslations("alerts");
  const { data, error } = useApi("GET /webhooks", {}, { refetchInterval: 5000 });
  const webhooks = data?.webhooks ?? initial;
  const add = (
    <Button variant="primary">
      <Plus />
      {t("add")}
    </Button>
  );
  return (
    <Card flush title={t("title")} description={t("description")} actions={<WebhookDialog trigger={add} />}>
      <ErrorNotice error={error} className="m-4" />
      {webhooks.length === 0 ? (
        <EmptyState icon={<BellRing />} title={t("emptyTitle")} description={t("emptyText")} />
      ) : (
        <ul className="divide-y">
          {webhooks.map((webhook) => (
            <WebhookItem key={webhook.name} webhook={webhook} />
          ))}
        </ul>
      )}
    </Card>
  );
}
