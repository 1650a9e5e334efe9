import { type Finding, judge } from "@/lib/core/finding";
import { connectRedis, serverFacts } from "@/lib/runtime/coordination/connect-redis";

export async function examineRedis(url: URL): Promise<Finding[]> {
  const client = await connectRedis(url);
  // Hosted services often forbid CONFIG, and some accounts may not send INFO either.
  const [facts, info] = await Promise.all([serverFacts(client), client.info().catch(() => "")]);
  client.disconnect();
  const value = (name: string): string | undefined => new RegExp(`^${name}:(\\S*)`, "m").exec(info)?.[1];
  const [version = "of unknown version", policy] = [
    value("redis_version") ?? facts.get("version"),
    value("maxmemory_policy"),
  ];
  const found = `Redis ${version} at ${url.host}.`;
  return [
    facts.get("role") === "replica" && facts.get("mode") !== "cluster"
      ? judge("redis", false, found, "problem", "It is a replica. Give REDIS_URL the primary's address.")
      : judge("redis", !(parseInt(version) < 5), found, "problem", "Millrace needs Redis 5 or later."),
    judge(
      "redis eviction",
      policy === "noeviction",
      policy ? `The policy is ${policy}.` : "This account may not read the policy.",
      // Without a memory limit no policy ever applies.
      !policy || value("maxmemory") === "0" ? "warning" : "problem",
      "A full Redis would drop locks and schedules. Set maxmemory-policy noeviction.",
    ),
  ];
}
