// The entry point of the thread that hashes a file while a command is still starting.
import { parentPort, workerData } from "node:worker_threads";
import { hashFile } from "./hash-file";

parentPort!.postMessage(await hashFile(...(workerData as Parameters<typeof hashFile>)));
