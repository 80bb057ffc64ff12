import { ArrowLeft } from "lucide-react";
import { PageLink } from "./text";

export function BackLink({ to, children }: { to: string; children: string }) {
  return (
    <PageLink href={to} c="dimmed" display="inline-block" mb={4}>
      <ArrowLeft size={14} className="inline-icon" /> {children}
    </PageLink>
  );
}
