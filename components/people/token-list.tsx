"use client";

import { KeyRound } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi, useApiMutation } from "@/components/api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { EmptyState } from "@/components/ui/empty-state";
import { Time } from "@/components/ui/format";
import { ListCard } from "@/components/ui/list-card";
import { Td, Tr } from "@/components/ui/table";
import type { TokenView } from "@/lib/features/auth/tokens";
import { useCallerName } from "./caller-name";
import { TokenDialog } from "./token-dialog";

export function TokenList(): ReactNode {
  const t = useTranslations("people.tokens");
  const any = useTranslations();
  const query = useApi("GET /tokens", {});
  return (
    <ListCard
      header={{ title: t("title"), description: t("description"), actions: <TokenDialog /> }}
      label={t("title")}
      headings={[
        t("name"),
        any("people.role"),
        t("created"),
        t("used"),
        t("expires"),
        { numeric: any("common.actions") },
      ]}
      query={query}
      empty={<EmptyState icon={<KeyRound />} title={t("empty")} description={t("emptyHint")} />}
      rows={({ tokens }) => tokens.map((token) => <TokenRow key={token.id} token={token} />)}
    />
  );
}

function TokenRow({ token }: { token: TokenView }): ReactNode {
  const { id, name, role, createdAt, creator, usedAt, expiresAt, expired } = token;
  const t = useTranslations("people.tokens");
  const common = useTranslations("common");
  const who = useCallerName();
  const revoke = useApiMutation("DELETE /tokens/:id");
  const expiry = expiresAt ? <Time relative value={expiresAt} /> : t("noExpiry");
  return (
    <Tr className="whitespace-nowrap">
      <Td className="font-medium">{name}</Td>
      <Td>{common(`roles.${role}`)}</Td>
      <Td className="text-muted">
        <Time relative value={createdAt} /> · {who(creator)}
      </Td>
      <Td className="text-muted">{usedAt ? <Time relative value={usedAt} /> : common("never")}</Td>
      <Td className="text-muted">{expired ? <Badge tone="warn">{t("expired")}</Badge> : expiry}</Td>
      <Td numeric>
        <Confirm
          danger
          trigger={<Button size="sm">{t("revoke")}</Button>}
          title={t("revokeTitle", { name })}
          description={t("revokeDescription")}
          confirmLabel={t("revoke")}
          onConfirm={() => revoke.mutateAsync({ id })}
        />
      </Td>
    </Tr>
  );
}
