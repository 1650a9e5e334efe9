import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { Evaluate } from "../compute/types";
import type { LookupChannel } from "../types";

/** What a thread that converts asks of the main one. */
export interface RemoteCalls {
  ask: LookupChannel["ask"];
  evaluate: Evaluate;
}

type Request = { id: number } & ({ ask: Parameters<RemoteCalls["ask"]> } | { evaluate: Parameters<Evaluate>[0] });
/** It has no value if the call failed. */
type Reply = { id: number; value?: unknown };

const buffersUnder = (views: Uint8Array[]): ArrayBuffer[] => views.map(({ buffer }) => buffer as ArrayBuffer);

/** Answers a thread's calls while `task` runs. If one of them fails, that error is the one thrown. */
export async function serveCalls<T>(calls: RemoteCalls, task: (port: MessagePort) => Promise<T>): Promise<T> {
  const { port1, port2 } = new MessageChannel();
  let failure: unknown;
  port1.on("message", async (request: Request) => {
    const { id } = request;
    try {
      if ("ask" in request) return port1.postMessage({ id, value: await calls.ask(...request.ask) });
      const value = await calls.evaluate(request.evaluate);
      port1.postMessage({ id, value }, buffersUnder(value.map(({ bytes }) => bytes)));
    } catch (error) {
      failure ??= error;
      port1.postMessage({ id });
    }
  });
  try {
    return await task(port2);
  } catch (error) {
    throw failure ?? error;
  } finally {
    port1.close();
  }
}

export function callsOver(port: MessagePort): RemoteCalls {
  const waiting = new Map<number, (value: unknown) => void>();
  let nextId = 0;
  port.on("message", ({ id, value }: Reply) => {
    waiting.get(id)!(value);
    waiting.delete(id);
  });
  async function call<Value>(request: Request, moved: ArrayBuffer[] = []): Promise<Value> {
    port.postMessage(request, moved);
    const value = await new Promise((resolve) => waiting.set(request.id, resolve));
    if (!value) throw new Error("A call failed in the main thread.");
    return value as Value;
  }
  return {
    ask: (...ask) => call({ id: nextId++, ask }),
    evaluate: (evaluate) => call({ id: nextId++, evaluate }, buffersUnder(evaluate.flatMap(({ columns }) => columns))),
  };
}
