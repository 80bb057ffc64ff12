import { Combobox, Input } from "@mantine/core";
import { valueLabel } from "../../flow/labels";
import { ownersOf } from "../../flow/places";
import { useEditor } from "../context";
import { type PickerProps, ValuePicker } from "./ValuePicker";
import classes from "./values.module.css";

export function ValueSelect({ label, path, ...picker }: PickerProps & { label: string; path: string | undefined }) {
  const { flow, tools } = useEditor();
  const shown = path && valueLabel(flow, path, ownersOf(flow, picker.spot.step), tools);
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
            <Input.Placeholder>Choose a value</Input.Placeholder>
          )}
        </Input>
      )}
    />
  );
}
