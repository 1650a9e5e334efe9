import { numberIn } from "@/components/ui/typed-number";
import type { SourceInput } from "@/lib/features/sources/definition";
import { FOLLOW_SCHEDULE } from "@/lib/features/sources/states";
import type { SourceView } from "@/lib/features/sources/views";

export const protocols = ["sftp", "ftps", "ftp", "file"] as const;

const newSource = {
  name: "",
  dataset: "",
  protocol: "sftp" as (typeof protocols)[number],
  /** With its port, if any. */
  host: "",
  user: "",
  password: "",
  path: "",
  privateKey: "",
  passphrase: "",
  hostKey: "",
  certificate: "",
  pattern: "",
  marker: "",
  settleSeconds: "60",
  schedule: "*/5 * * * *",
  zone: "",
  expectEveryMinutes: "",
  inbox: "Unhandled",
  done: "Handled",
  error: "Error",
  readOnly: false,
  follow: false,
};

/** A source as the form's controls hold it: the URL in parts, and numbers as typed. */
export type SourceValues = typeof newSource;

export interface SectionProps {
  values: SourceValues;
  set(this: void, changes: Partial<SourceValues>): void;
}

/** What changes with `follow`: the usual schedule and inbox of the one kind give way to those of the other. */
export function withFollow({ schedule, inbox }: SourceValues, follow: boolean): Partial<SourceValues> {
  const following = { schedule: FOLLOW_SCHEDULE, inbox: "." };
  const [from, to] = follow ? [newSource, following] : [following, newSource];
  return {
    schedule: schedule === from.schedule || !schedule ? to.schedule : schedule,
    inbox: inbox === from.inbox ? to.inbox : inbox,
  };
}

/** An escape that is not UTF-8, as in a GBK folder name, stays as it is. */
export function unescaped(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

const ADDRESS = /^(?:(s?ftp|ftps):\/\/)?(?:([^:/]*)(?::([^/]*))?@)?([^/@]*[^/@:])(\/.*)?$/i;

/** A partner mostly sends a whole URL. One that is given as the server is spread over the fields that it has parts for. */
export function addressParts(text: string): Partial<SourceValues> {
  const [, scheme, user, password, host, path] = ADDRESS.exec(text.trim().replaceAll("：", ":")) ?? [];
  const protocol = protocols.find((each) => each === scheme?.toLowerCase());
  const parts = Object.entries({ protocol, user, password, host, path });
  return Object.fromEntries(parts.flatMap(([name, part]) => (part ? [[name, unescaped(part)]] : [])));
}

export function valuesOfSource(view: SourceView | undefined, zone: string): SourceValues {
  if (!view) return { ...newSource, zone };
  const { status: _, ...source } = view;
  const url = new URL(source.url);
  return {
    ...newSource,
    ...source,
    ...source.folders,
    protocol: url.protocol.slice(0, -1) as SourceValues["protocol"],
    host: url.host,
    user: unescaped(url.username),
    password: source.password ?? url.password,
    path: unescaped(url.pathname),
    settleSeconds: String(source.settleSeconds),
    schedule: source.schedule ?? "",
    expectEveryMinutes: String(source.expectEveryMinutes ?? ""),
  };
}

function urlOf({ protocol, user, host, path }: SourceValues): string {
  const rooted = path.trim().replaceAll("\\", "/").replace(/^\/?/, "/");
  const escaped = rooted.replace(/[?#@]|%(?![\dA-F]{2})/g, encodeURIComponent);
  if (protocol === "file") return `file://${escaped}`;
  return `${protocol}://${user.trim() && `${encodeURIComponent(user.trim())}@`}${host.trim()}${escaped}`;
}

/** Settings that the form has no control for are kept from `view`. */
export function sourceOf(typed: SourceValues, view: SourceView | undefined): SourceInput {
  const values = { ...typed, ...(typed.protocol !== "file" && addressParts(typed.host)) };
  const { status: _, ...stored } = view ?? {};
  const { protocol, inbox, done, error } = values;
  const given = (text: string, applies = true): string | undefined => (applies && text.trim() ? text : undefined);
  return {
    ...stored,
    name: values.name.trim(),
    dataset: values.dataset.trim(),
    url: urlOf(values),
    password: given(values.password, protocol !== "file"),
    privateKey: given(values.privateKey, protocol === "sftp"),
    passphrase: given(values.passphrase, protocol === "sftp"),
    hostKey: given(values.hostKey, protocol === "sftp"),
    certificate: given(values.certificate, protocol === "ftps"),
    pattern: given(values.pattern),
    marker: given(values.marker.trim(), !values.follow),
    settleSeconds: numberIn(values.settleSeconds),
    schedule: given(values.schedule),
    zone: values.zone.trim() || "UTC",
    expectEveryMinutes: numberIn(values.expectEveryMinutes),
    folders: { inbox: inbox.trim(), done: done.trim(), error: error.trim() },
    readOnly: values.readOnly,
    follow: values.follow || undefined,
  };
}
