import { connectRedis } from "@/lib/coordination/redis";
import { type Finding, judge } from "./finding";

export async function examineRedis(url: URL): Promise<Finding[]> {
  const client = await connectRedis(url);
  // Hosted services often forbid CONFIG, but allow INFO.
  const info = await client.info().finally(() => client.disconnect());
  const value = (name: string): string => new RegExp(`^${name}:(\\S*)`, "m").exec(info)?.[1] ?? "unknown";
  const [version, policy] = [value("redis_version"), value("maxmemory_policy")];
  return [
    judge(
      "redis",
      parseInt(version) >= 5,
      `Redis ${version} at ${url.host}.`,
      "problem",
      "Millrace needs Redis 5 or later.",
    ),
    judge(
      "redis eviction",
      policy === "noeviction",
      `The policy is ${policy}.`,
      // Without a memory limit no policy ever applies.
      value("maxmemory") === "0" ? "warning" : "problem",
      "A full Redis would drop locks and schedules. Set maxmemory-policy noeviction.",
    ),
  ];
}
