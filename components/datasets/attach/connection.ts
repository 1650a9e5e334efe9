/** A database's URL, taken apart for a form. */
export interface Connection {
  /** With its port, if it has one. */
  host: string;
  database: string;
  user: string;
  password: string;
  /** The URL's parameters, such as `ssl`. */
  search: string;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A bare % stands for itself.
    return text;
  }
}

export function connectionOf(text = ""): Connection {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return {
    host: url?.host ?? "",
    database: decoded(url?.pathname.slice(1) ?? ""),
    user: decoded(url?.username ?? ""),
    password: decoded(url?.password ?? ""),
    search: url?.search.slice(1) ?? "",
  };
}

export function urlOf({ host, database, user, password, search }: Connection): string {
  const account = encodeURIComponent(user.trim()) + (password && `:${encodeURIComponent(password)}`);
  const place = `${host.trim().replace("：", ":")}/${encodeURIComponent(database.trim())}`;
  return `mysql://${account}@${place}${search && `?${search}`}`;
}

/** `tls` is the URL's `ssl`, which has a field of its own. With `usesOwn`, it is Millrace's own database. */
export type ConnectionValues = Connection & { tls: string; usesOwn: boolean };

export function valuesOfUrl(url: string | undefined): Omit<ConnectionValues, "usesOwn"> {
  const connection = connectionOf(url);
  return { ...connection, tls: new URLSearchParams(connection.search).get("ssl") ?? "false" };
}

export function urlOfValues({ usesOwn, tls, ...connection }: ConnectionValues): string | undefined {
  const parameters = new URLSearchParams(connection.search);
  if (tls === "false") parameters.delete("ssl");
  else parameters.set("ssl", tls);
  return usesOwn ? undefined : urlOf({ ...connection, search: parameters.toString() });
}

/** An application's settings mostly hold a whole URL, so one given as the host fills the fields that it has. */
export function pastedParts(text: string): Partial<ConnectionValues> {
  // The parameters of a JDBC URL are that driver's own.
  const { tls, ...pasted } = valuesOfUrl(text.trim().replace(/^jdbc:([^?]*).*/, "$1"));
  const parts = Object.entries({ ...pasted, tls: pasted.search && tls });
  return pasted.host ? Object.fromEntries(parts.filter(([, value]) => value)) : {};
}
