import { Combobox, Input } from "@mantine/core";
import { useEditor } from "../context";
import { labelAt } from "./offers";
import { type PickerProps, ValuePicker } from "./ValuePicker";
import classes from "./values.module.css";

export function ValueSelect({ label, path, ...picker }: PickerProps & { label: string; path: string | undefined }) {
  const editor = useEditor();
  const shown = path && labelAt(editor, picker.spot, path, picker.columns?.list);
  return (
    <ValuePicker
      {...picker}
      isSelect
      target={(toggle) => (
        <Input
          component="button"
          type="button"
          pointer
          classNames={{ input: classes.picked }}
          flex={1}
          miw={0}
          aria-label={label}
          aria-description={shown}
          rightSection={<Combobox.Chevron />}
          onClick={toggle}
        >
          {shown ? (
            <span className={classes.chip}>{shown}</span>
          ) : (
            <Input.Placeholder>{picker.columns ? "Choose a column" : "Choose a value"}</Input.Placeholder>
          )}
        </Input>
      )}
    />
  );
}
