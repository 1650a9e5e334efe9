import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { DeadEnd } from "@/components/shell/dead-end";

export default function NotFound(): ReactNode {
  return (
    <main className="p-4">
      <DeadEnd reason="notFound" icon={<Compass />} />
    </main>
  );
}
