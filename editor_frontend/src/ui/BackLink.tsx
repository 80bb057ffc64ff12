import { Anchor } from "@mantine/core";
import { ArrowLeft } from "lucide-react";
import { Link } from "wouter";

export function BackLink({ to, children }: { to: string; children: string }) {
  return (
    <Anchor component={Link} href={to} size="sm" c="dimmed" display="inline-block" mb={4}>
      <ArrowLeft size={14} className="inline-icon" /> {children}
    </Anchor>
  );
}
