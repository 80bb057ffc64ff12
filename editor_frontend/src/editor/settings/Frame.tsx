import { ActionIcon, Button, type ButtonProps, type ElementProps, Input, Stack } from "@mantine/core";
import { ChevronRight, type LucideIcon, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Spot } from "../../flow/model";
import { read } from "../../flow/places";
import { useEditor } from "../context";
import classes from "../editor.module.css";
import { marking } from "./setting";

interface FrameProps {
  spot: Spot;
  label?: string;
  description?: string;
  error?: string;
  children: ReactNode;
}

/** A label, a hint and a problem around controls that name themselves. */
export function Frame({ spot, label, description, error, children }: FrameProps) {
  return (
    <div className={classes.frame} {...marking(spot)}>
      {label && <Input.Label labelElement="div">{label}</Input.Label>}
      {description && <Input.Description>{description}</Input.Description>}
      <Stack gap={6} mt={description ? 5 : 0}>
        {children}
      </Stack>
      {error && <Input.Error mt={5}>{error}</Input.Error>}
    </div>
  );
}

/** Rare settings. It starts open if one of `keys` of the object at `spot` is set. */
export function Fold({
  title,
  spot,
  keys = [],
  children,
}: {
  title: string;
  spot: Spot;
  keys?: string[];
  children: ReactNode;
}) {
  const { flow } = useEditor();
  const [startsOpen] = useState(() =>
    keys.some((key) => read(flow, { step: spot.step, keys: [...spot.keys, key] }) !== undefined),
  );
  return (
    <details className={classes.fold} open={startsOpen}>
      <summary>
        <ChevronRight size={16} aria-hidden />
        {title}
      </summary>
      <Stack gap="sm" py="xs">
        {children}
      </Stack>
    </details>
  );
}

export function AddButton(props: ButtonProps & ElementProps<"button", keyof ButtonProps>) {
  return (
    <Button variant="subtle" size="compact-sm" w="fit-content" fw={500} leftSection={<Plus size={14} />} {...props} />
  );
}

export function RowButton({
  label,
  icon: Icon = X,
  ...button
}: {
  label: string;
  icon?: LucideIcon;
  onClick: () => void;
  disabled?: boolean;
}) {
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      mt={4}
      className={classes.quiet}
      aria-label={label}
      title={label}
      {...button}
    >
      <Icon size={16} />
    </ActionIcon>
  );
}

export function Row({ children }: { children: ReactNode }) {
  return <div className={classes.row}>{children}</div>;
}
