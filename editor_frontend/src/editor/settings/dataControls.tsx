// The small controls in and around the box of a piece of data.
import { ActionIcon, Menu, Textarea, TextInput } from "@mantine/core";
import { AtSign, Ellipsis } from "lucide-react";
import type { ChangeEvent, ReactNode } from "react";
import { IconButton, QuietButton } from "../../ui/buttons";
import { type PickerProps, ValuePicker } from "../values/ValuePicker";
import classes from "./settings.module.css";

/** Makes the whole of it one value of the flow. */
export function UseValue({ label, isIcon, ...picker }: PickerProps & { label: string; isIcon?: boolean }) {
  const named = { "aria-label": `Use a value as ${label}` };
  const target = (toggle: () => void) =>
    isIcon ? (
      <ActionIcon {...named} variant="light" mt={4} title="Use a value" onClick={toggle}>
        <AtSign size={16} />
      </ActionIcon>
    ) : (
      <QuietButton {...named} fw={500} leftSection={<AtSign size={14} />} onClick={toggle}>
        Use a value
      </QuietButton>
    );
  return <ValuePicker {...picker} target={target} />;
}

interface TextProps {
  value: string;
  isTall: boolean;
  onChange: (text: string) => void;
}

/** Text that takes no values. */
export function FixedText({ isTall, onChange, ...input }: TextProps) {
  const props = { ...input, onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.currentTarget.value) };
  return isTall ? <Textarea {...props} minRows={3} spellCheck={false} /> : <TextInput {...props} />;
}

export function KindMenu({ label, isInCorner, children }: { label: string; isInCorner: boolean; children: ReactNode }) {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <IconButton
          mt={4}
          className={isInCorner ? classes.corner : undefined}
          aria-label={`Kind of ${label}`}
          title="Change what kind of thing this is"
        >
          <Ellipsis size={16} />
        </IconButton>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}
