import { unescape } from "node:querystring";
import type { SourceDefinition } from "./definition";
import { type SecretName, secretNeeded } from "./errors";

const MASK = "***";
const SECRET_FIELDS = ["password", "privateKey", "passphrase"] as const;

function withPassword(url: string, password: string): string {
  return Object.assign(new URL(url), { password }).href;
}

export function maskSource(source: SourceDefinition): SourceDefinition {
  const masked = { ...source };
  if (new URL(source.url).password) masked.url = withPassword(source.url, MASK);
  for (const field of SECRET_FIELDS) if (source[field]) masked[field] = MASK;
  return masked;
}

function accountOf(source: SourceDefinition): string {
  const { protocol, username, host } = new URL(source.url);
  return `${protocol}//${username}@${host}`;
}

/** Puts the stored secrets where `***` stands, but only for the same account: else they could be sent anywhere. */
export function unmaskSource(
  source: SourceDefinition,
  readStored: () => SourceDefinition | undefined,
): SourceDefinition {
  const stored = JSON.stringify(source).includes(MASK) ? readStored() : undefined;
  const former = stored && accountOf(stored) === accountOf(source) ? stored : undefined;
  const keep = (field: SecretName, secret: string | undefined): string => {
    if (!secret) throw secretNeeded(field);
    return secret;
  };
  const unmasked = { ...source };
  if (former) former.password ??= unescape(new URL(former.url).password);
  if (new URL(source.url).password === MASK) {
    unmasked.url = withPassword(source.url, encodeURIComponent(keep("password", former?.password)));
  }
  for (const field of SECRET_FIELDS) if (source[field] === MASK) unmasked[field] = keep(field, former?.[field]);
  return unmasked;
}
