import type { Server } from "node:http";

/** Resolves when the requests under way have ended. Node would also wait for their connections to time out. */
export async function closeServer(server: Server): Promise<void> {
  const closeIdle = setInterval(() => server.closeIdleConnections(), 20);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(closeIdle);
}
