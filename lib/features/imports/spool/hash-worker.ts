// The entry point of the thread that hashes and copies a file, while a command starts and then loads it.
import { parentPort, workerData } from "node:worker_threads";
import { hashAndCopy } from "./copy-file";

const [found, copy] = workerData as Parameters<typeof hashAndCopy>;
await hashAndCopy(found, copy, (fileHash) => parentPort!.postMessage(fileHash));
