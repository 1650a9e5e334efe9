import { fromJson } from "../json";
import { isJson } from "../json";
import { secretNeeded } from "./errors";
import { type Body, bodySchema, bodyText } from "./lookup-body";
import { hasPlaceholder } from "./lookup-values";
import type { Lookup, OriginSettings } from "./lookups";

const MASK = "***";

const PASSWORD = /^([a-z]+:\/\/[^:/?#]*:)([^/?#]+)(?=@)/i;
/** A token given as the user's name, with no password. */
const LONE_USER = /^(https?:\/\/)([^:/?#]+)(?=:?@)/i;
const SECRET_NAME = String.raw`[\w.-]*(?:key|token|secret|password|pwd|auth|signature|appcode)|ak|sk|sig|sign`;
const SECRET_PARAMETER = new RegExp(`([?&](?:${SECRET_NAME})=)([^&#]+)`, "gi");
const SECRET_IN_FORM = new RegExp(`((?:^|&)(${SECRET_NAME})=)([^&]+)`, "gi");
const SECRET_IN_JSON = new RegExp(
  String.raw`([{,]\s*"(${SECRET_NAME})"\s*:\s*)("(?:[^"\\]|\\.)+"|-?\d[\d.e+-]*)`,
  "gi",
);
/** Is sealed along with a secret that is a JSON number, so that it is sent as one again. No JSON string holds it raw. */
const NUMBER_MARK = "\n";

/** `place` says where the secret stands: the header's name, the body's field, or the part of the URL just before it. */
type Change = (secret: string, place: string) => string;

function changeJsonValue(value: string, change: (secret: string) => string): string {
  const changed = change(value.startsWith('"') ? value.slice(1, -1) : NUMBER_MARK + value);
  return changed.startsWith(NUMBER_MARK) ? changed.slice(1) : `"${changed}"`;
}

function changeInBody(body: Body, change: Change): Body {
  const text = bodyText(body);
  const json = isJson(text);
  const seen: string[] = [];
  const changed = text.replace(
    json ? SECRET_IN_JSON : SECRET_IN_FORM,
    (whole, before: string, name: string, secret: string) => {
      if (hasPlaceholder(secret)) return whole;
      // Nested objects may repeat a name, and JSON and forms escape a secret differently.
      seen.push(name);
      const place = `${json ? "json" : "form"} ${name} ${seen.filter((other) => other === name).length}`;
      return before + (json ? changeJsonValue(secret, (inner) => change(inner, place)) : change(secret, place));
    },
  );
  return typeof body === "string" ? changed : fromJson(bodySchema, changed);
}

/** A body's text, fit to be shown. */
export const maskedBody = (body: Body = ""): string => bodyText(changeInBody(body, () => MASK));

function changeSecrets(origin: OriginSettings, change: Change, changeInUrl: Change = change): OriginSettings {
  if (origin.type === "dataset") return origin;
  const replace = (whole: string, place: string, secret: string): string =>
    hasPlaceholder(secret) ? whole : place + changeInUrl(secret, place);
  const url = origin.url
    .replace(PASSWORD.test(origin.url) ? PASSWORD : LONE_USER, replace)
    .replace(SECRET_PARAMETER, replace);
  if (origin.type !== "http") return { ...origin, url };
  const changed = { ...origin, url };
  if (origin.body) changed.body = changeInBody(origin.body, changeInUrl);
  const headers = Object.entries(origin.headers ?? {}).map(([name, value]) => [
    name,
    change(value, name.toLowerCase()),
  ]);
  if (origin.headers) changed.headers = Object.fromEntries(headers);
  return changed;
}

/** Where an origin is, fit to be shown. */
export function addressOf(origin: OriginSettings): string {
  const masked = changeSecrets(origin, () => MASK);
  return masked.type === "dataset" ? masked.name : masked.url;
}

/** Earlier releases stored a number in a body as it was given. It is sealed when its definition is next applied. */
const isUnsealed = (stored: string): boolean => stored.startsWith(NUMBER_MARK);

/** The stored secrets that a lookup may keep: those that were given for the same address. */
function keptSecrets(lookup: Lookup, previous: readonly Lookup[]): Map<string, string> {
  const candidates = previous.filter(({ from }) => addressOf(from) === addressOf(lookup.from));
  const former = candidates.find(({ add }) => Object.keys(add).some((name) => name in lookup.add)) ?? candidates[0];
  const kept = new Map<string, string>();
  if (former) changeSecrets(former.from, (secret, place) => (kept.set(place, secret), secret));
  return kept;
}

/**
 * Prepares lookups for storing; `previous` are the stored ones. `***` keeps a secret only while the address is
 * unchanged, or whoever may edit a lookup could have its secret sent to a server of their own.
 */
export function sealLookups(
  lookups: readonly Lookup[],
  previous: readonly Lookup[],
  seal: (secret: string) => string,
): Lookup[] {
  return lookups.map((lookup) => {
    const kept = keptSecrets(lookup, previous);
    const keep = (place: string): string => {
      const secret = kept.get(place);
      if (secret === undefined) throw secretNeeded(addressOf(lookup.from));
      return secret;
    };
    const sealText = (secret: string): string => encodeURIComponent(seal(secret));
    const keepText = (secret: string): string => (isUnsealed(secret) ? sealText(secret) : secret);
    const from = changeSecrets(
      lookup.from,
      (secret, place) => (secret === MASK ? keep(place) : seal(secret)),
      (secret, place) => (secret === MASK ? keepText(keep(place)) : sealText(secret)),
    );
    return { ...lookup, from };
  });
}

export function unsealLookups(lookups: readonly Lookup[], open: (sealed: string) => string): Lookup[] {
  return lookups.map((lookup) => ({
    ...lookup,
    from: changeSecrets(lookup.from, open, (stored) =>
      isUnsealed(stored) ? stored : open(decodeURIComponent(stored)),
    ),
  }));
}

export function maskLookups(lookups: readonly Lookup[]): Lookup[] {
  return lookups.map((lookup) => ({ ...lookup, from: changeSecrets(lookup.from, () => MASK) }));
}
