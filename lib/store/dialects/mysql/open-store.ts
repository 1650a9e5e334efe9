import type { Finding } from "@/lib/core/finding";
import { Store } from "../../store";
import { binaryLogProblem, examineMysql, versionProblem } from "./inspect";

/** The driver is loaded only here, so that the built-in store starts without it. */
const connect = async (url: URL): Promise<Store> => new Store(await (await import("./engine")).openMysql(url));

export async function openMysqlStore(url: URL): Promise<Store> {
  const store = await connect(url);
  try {
    const problem = versionProblem(store) ?? (await binaryLogProblem(store));
    if (problem) throw problem;
    return store;
  } catch (error) {
    await store.engine.close();
    throw error;
  }
}

/** Unlike a start, it does not refuse a server that cannot be the store. */
export async function examineMysqlStore(url: URL): Promise<Finding[]> {
  const store = await connect(url);
  return examineMysql(store, url).finally(() => store.engine.close());
}
