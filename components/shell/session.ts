// When a session ends, the reader signs in again over the page, so that no upload or unsaved edit is lost.

const waiting: Array<() => void> = [];
const listeners = new Set<() => void>();

export const hasSessionEnded = (): boolean => waiting.length > 0;

export function watchSession(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Asks the reader to sign in, and resolves once the same person has. */
export function signInAgain(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    for (const listener of listeners) listener();
  });
}

export function resumeSession(): void {
  for (const resume of waiting.splice(0)) resume();
  for (const listener of listeners) listener();
}
