import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { BlockList, isIPv6 } from "node:net";

const privateNetworks = new BlockList();
for (const network of ["127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1/128", "fc00::/7"]) {
  const [address = "", bits] = network.split("/");
  privateNetworks.addSubnet(address, Number(bits), isIPv6(address) ? "ipv6" : "ipv4");
}

function forwarded(request: IncomingMessage, name: "for" | "host" | "proto"): string[] {
  return String(request.headers[`x-forwarded-${name}`] ?? "")
    .split(",")
    .map((value) => value.trim())
    .filter(Boolean);
}

/** Believing this header can only make a reply stricter, so it needs no list of trusted proxies. */
export function cameOverHttps(request: IncomingMessage): boolean {
  return forwarded(request, "proto")[0] === "https";
}

/** A peer on a private network may be a proxy, which appends the address that it saw. */
export function clientAddress(request: IncomingMessage): string {
  const peer = request.socket.remoteAddress ?? "";
  const mayBeProxy = privateNetworks.check(peer, isIPv6(peer) ? "ipv6" : "ipv4");
  return (mayBeProxy && forwarded(request, "for").at(-1)?.slice(0, 64)) || peer;
}

/** Browsers say where a request comes from. Other clients say nothing, and carry nobody's cookie by accident. */
export function isForeignWrite(request: IncomingMessage): boolean {
  if (request.method === "GET" || request.method === "HEAD") return false;
  const { "sec-fetch-site": site, origin, host } = request.headers;
  if (site) return site !== "same-origin" && site !== "none";
  // Over plain HTTP, browsers send no Sec-Fetch-Site.
  return origin !== undefined && URL.parse(origin)?.host !== (forwarded(request, "host")[0] ?? host);
}

export function setSecurityHeaders(request: IncomingMessage, response: ServerResponse): void {
  response.setHeader("x-content-type-options", "nosniff");
  // Pages start a download in a frame, where they can read the API's refusal of it.
  const isData = request.url!.startsWith("/api/");
  response.setHeader("x-frame-options", isData ? "SAMEORIGIN" : "DENY");
  response.setHeader("referrer-policy", "same-origin");
  response.setHeader("cross-origin-resource-policy", "same-origin");
  response.setHeader("content-security-policy", `default-src 'none'; frame-ancestors ${isData ? "'self'" : "'none'"}`);
  if (cameOverHttps(request)) response.setHeader("strict-transport-security", "max-age=15552000");
}

/** Next finds the nonce in the request's copy of the policy, and puts it on its own scripts. */
export function setPagePolicy(request: IncomingMessage, response: ServerResponse, dev: boolean): void {
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'nonce-${randomBytes(16).toString("base64")}'${dev ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
  request.headers["content-security-policy"] = policy;
  response.setHeader("content-security-policy", policy);
}
