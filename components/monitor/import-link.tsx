import Link from "next/link";
import type { ReactNode } from "react";

/** A tag for `t.rich` that links its words to an import. */
export function importLink(id: number): (words: ReactNode) => ReactNode {
  return (words) => (
    <Link href={`/imports/${id}`} prefetch={false} className="link">
      {words}
    </Link>
  );
}
