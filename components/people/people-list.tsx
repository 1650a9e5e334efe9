"use client";

import { Ellipsis } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useApi, useApiMutation } from "@/components/api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Dialog } from "@/components/ui/dialog";
import { Time } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { ListCard } from "@/components/ui/list-card";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Td, Tr } from "@/components/ui/table";
import { useToast } from "@/components/ui/toast";
import type { Role } from "@/lib/core/roles";
import type { Person } from "@/lib/features/auth/people";
import { InviteDialog } from "./invite-dialog";
import { RoleOptions } from "./role-field";
import { ShownLink } from "./shown-once";

const tones = { active: "ok", invited: "warn", disabled: "neutral" } as const;

export function PeopleList(): ReactNode {
  const t = useTranslations("people");
  const common = useTranslations("common");
  const query = useApi("GET /people", {});
  return (
    <ListCard
      header={{ title: t("list.title"), description: t("list.description"), actions: <InviteDialog /> }}
      label={t("list.title")}
      headings={[t("name"), t("email"), t("role"), t("list.state"), t("list.signedIn"), { numeric: common("actions") }]}
      query={query}
      rows={({ people }) => people.map((person) => <PersonRow key={person.email} person={person} />)}
    />
  );
}

function PersonRow({ person }: { person: Person }): ReactNode {
  const { email, name, role, state, signedInAt } = person;
  const t = useTranslations("people");
  const common = useTranslations("common");
  const toast = useToast();
  const router = useRouter();
  const [asked, setAsked] = useState<{ role: Role } | { disabled: true }>();
  // The change may be to the reader's own role, which the whole layout depends on.
  const change = useApiMutation("PATCH /people/:email", { onSuccess: () => router.refresh() });
  const reset = useApiMutation("POST /people/:email/reset", { onError: toast.error });
  const withdraw = useApiMutation("DELETE /people/:email");
  const [isWithdrawing, setWithdrawing] = useState(false);
  const resetLabel = t(state === "invited" ? "list.newInvitation" : "list.resetLink");
  const menuButton = (
    <Button variant="ghost" size="icon" aria-label={t("list.actionsFor", { name })}>
      <Ellipsis />
    </Button>
  );
  return (
    <Tr>
      <Td className="font-medium whitespace-nowrap">{name}</Td>
      <Td>{email}</Td>
      <Td>
        <Select
          aria-label={t("list.roleOf", { name })}
          className="h-7 w-28"
          value={role}
          onChange={(event) => setAsked({ role: event.target.value as Role })}
        >
          <RoleOptions />
        </Select>
      </Td>
      <Td>
        <Badge tone={tones[state]}>{t(`list.states.${state}`)}</Badge>
      </Td>
      <Td className="text-muted">{signedInAt ? <Time relative value={signedInAt} /> : common("never")}</Td>
      <Td numeric>
        <Menu trigger={menuButton}>
          {state === "disabled" ? (
            <MenuItem onSelect={() => change.mutate({ email, disabled: false }, { onError: toast.error })}>
              {t("list.enable")}
            </MenuItem>
          ) : (
            <>
              <MenuItem onSelect={() => reset.mutate({ email })}>{resetLabel}</MenuItem>
              {state === "invited" && (
                <MenuItem danger onSelect={() => setWithdrawing(true)}>
                  {t("withdraw.submit")}
                </MenuItem>
              )}
              <MenuItem danger onSelect={() => setAsked({ disabled: true })}>
                {t("disable.submit")}
              </MenuItem>
            </>
          )}
        </Menu>
        {reset.data && (
          <Dialog open onOpenChange={reset.reset} title={resetLabel} description={email}>
            <ShownLink link={reset.data} />
          </Dialog>
        )}
        <Confirm
          danger
          open={isWithdrawing}
          onOpenChange={setWithdrawing}
          title={t("withdraw.title", { email })}
          description={t("withdraw.description")}
          confirmLabel={t("withdraw.submit")}
          onConfirm={() => withdraw.mutateAsync({ email })}
        />
        {asked && (
          <Confirm
            open
            onOpenChange={() => setAsked(undefined)}
            onConfirm={() => change.mutateAsync({ email, ...asked })}
            {...("role" in asked
              ? {
                  title: t("changeRole.title", { name, role: common(`roles.${asked.role}`) }),
                  description: t(`roleHints.${asked.role}`),
                  confirmLabel: t("changeRole.submit"),
                  children: role === "admin" && <p>{t("changeRole.loses")}</p>,
                }
              : {
                  danger: true,
                  title: t("disable.title", { name }),
                  description: t("disable.description"),
                  confirmLabel: t("disable.submit"),
                })}
          />
        )}
      </Td>
    </Tr>
  );
}
