import { ThemeIcon } from "@mantine/core";
import { Play } from "lucide-react";
import { memo } from "react";
import type { Kind } from "../flow/model";
import { KIND_LOOKS } from "./kinds";

const START = { icon: Play, color: "green" };

export const KindIcon = memo(function KindIcon({ kind, size = 36 }: { kind: Kind | "start"; size?: number }) {
  const { icon: Icon, color } = kind === "start" ? START : KIND_LOOKS[kind];
  return (
    <ThemeIcon component="span" variant="light" color={color} size={size} radius={size > 28 ? "md" : "xl"} aria-hidden>
      <Icon size={Math.round(size * 0.54)} />
    </ThemeIcon>
  );
});
