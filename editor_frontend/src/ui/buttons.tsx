import { ActionIcon, Anchor, Button, Menu, type ButtonProps, type ElementProps, type MenuProps } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { ArrowDown, ArrowUp, Ellipsis, Plus, Trash2, X, type LucideIcon } from "lucide-react";

export const SecondaryButton = Button.withProps({ variant: "default" });
export const SmallButton = Button.withProps({ variant: "default", size: "xs" });
/** For a side action, which should not draw the eye. */
export const QuietButton = Button.withProps({ variant: "subtle", size: "compact-sm" });
/** A button that looks like a link. */
export const TextButton = Anchor.withProps({ component: "button", size: "sm" });
export const IconButton = ActionIcon.withProps({ variant: "subtle", color: "gray" });

type CallProps = ButtonProps & { mutation: { mutate: () => void; isPending: boolean } };

/** Starts a mutation, and spins until it ends. */
export function CallButton({ mutation, ...button }: CallProps) {
  return <Button {...button} loading={mutation.isPending} onClick={() => mutation.mutate()} />;
}

export function AddButton(props: ButtonProps & ElementProps<"button", keyof ButtonProps>) {
  return <QuietButton w="fit-content" fw={500} leftSection={<Plus size={14} />} {...props} />;
}

interface RowButtonProps {
  label: string;
  icon?: LucideIcon;
  onClick: () => void;
  disabled?: boolean;
}

export function RowButton({ label, icon: Icon = X, ...button }: RowButtonProps) {
  return (
    <IconButton mt={4} className="row-button" aria-label={label} title={label} {...button}>
      <Icon size={16} />
    </IconButton>
  );
}

/** Stands level with the labelled input beside it. */
export function RemoveButton({ label, mt = 28, onClick }: { label: string; mt?: number; onClick: () => void }) {
  return (
    <IconButton mt={mt} aria-label={`Remove ${label}`} onClick={onClick}>
      <Trash2 size={16} />
    </IconButton>
  );
}

interface MoveProps {
  up: string;
  down: string;
  index: number;
  count: number;
  onSwap: (other: number) => void;
}

export function MoveButtons({ up, down, index, count, onSwap }: MoveProps) {
  return (
    <>
      <RowButton icon={ArrowUp} label={up} disabled={index === 0} onClick={() => onSwap(index - 1)} />
      <RowButton icon={ArrowDown} label={down} disabled={index === count - 1} onClick={() => onSwap(index + 1)} />
    </>
  );
}

/** The menu at the end of a table's row. */
export function MoreMenu({ name, children, ...menu }: MenuProps & { name: string }) {
  return (
    <Menu position="bottom-end" shadow="md" {...menu}>
      <Menu.Target>
        <IconButton size={30} aria-label={`More for ${name}`}>
          <Ellipsis size={18} />
        </IconButton>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}

/** Browsers give the clipboard only to a secure page. */
export function CopyValue({ value }: { value: string }) {
  const { copied, copy } = useClipboard({ timeout: 1000 });
  return isSecureContext && <SmallButton onClick={() => copy(value)}>{copied ? "Copied" : "Copy"}</SmallButton>;
}
