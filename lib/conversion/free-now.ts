const { port1: nowhere } = new MessageChannel();
nowhere.close();

/**
 * Frees buffers at once, by sending them to a closed port. Left to the collector, every 64 MB of them would set off
 * a full collection, which took a third of an import's processor time. The bytes must not be read again.
 */
export function freeNow(buffers: ArrayBuffer[]): void {
  nowhere.postMessage(buffers, buffers);
}

/** The distinct buffers behind some bytes that share them with nothing else. */
export function buffersOf(...views: Array<Uint8Array | undefined>): ArrayBuffer[] {
  return [...new Set(views.flatMap((view) => (view?.buffer as ArrayBuffer | undefined) ?? []))];
}
