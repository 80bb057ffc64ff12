import { ActionIcon, Button, type ButtonProps, type ElementProps } from "@mantine/core";
import { type LucideIcon, Plus, X } from "lucide-react";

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
      className="row-button"
      aria-label={label}
      title={label}
      {...button}
    >
      <Icon size={16} />
    </ActionIcon>
  );
}
