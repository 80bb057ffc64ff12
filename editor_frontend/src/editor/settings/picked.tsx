// Settings that read values of the flow.
import { Group } from "@mantine/core";
import { inside } from "../../flow/model";
import { normalPath, statePath } from "../../flow/paths";
import type { ValueType } from "../checking";
import { useEditor } from "../context";
import { TemplateInput } from "../values/TemplateInput";
import { ValuePicker } from "../values/ValuePicker";
import { ValueSelect } from "../values/ValueSelect";
import { AddButton, RowButton } from "../../ui/buttons";
import { Frame, Row } from "./Frame";
import { type SettingProps, useSetting } from "./setting";

type Props = SettingProps & { accepts?: ValueType["type"][] };

/** With `keepsEmpty` an empty text is stored, because the key says what kind of step this is. */
export function TemplateSetting(
  props: SettingProps & { placeholder?: string; isTall?: boolean; keepsEmpty?: boolean },
) {
  const { spot, label, description, keepsEmpty, ...input } = props;
  const { value = "", type, error } = useSetting<string>(spot);
  return (
    <Frame {...{ spot, label, description, error }}>
      <TemplateInput
        {...{ spot, label, value, ...input }}
        onChange={(text) => type(text || keepsEmpty ? text : undefined)}
      />
    </Frame>
  );
}

export function PathSetting({ spot, label, description, accepts }: Props) {
  const { value, set, error } = useSetting<string>(spot);
  return (
    <Frame {...{ spot, label, description, error }}>
      <Row>
        <ValueSelect {...{ spot, label, accepts }} path={value} onPick={({ path }) => set(path)} />
      </Row>
    </Frame>
  );
}

function PathRow({ spot, label, accepts, onRemove }: Props & { onRemove: () => void }) {
  const { value, set, error } = useSetting<string>(spot);
  return (
    <Frame spot={spot} error={error}>
      <Row>
        <ValueSelect {...{ spot, label, accepts }} path={value} onPick={({ path }) => set(path)} />
        <RowButton label={`Remove ${label}`} onClick={onRemove} />
      </Row>
    </Frame>
  );
}

export function PathsSetting({ spot, label, description, accepts, offersForm }: Props & { offersForm?: boolean }) {
  const { flow } = useEditor();
  const { value: paths = [], set, ownError } = useSetting<string[]>(spot);
  const fields = (offersForm && flow.input) || [];
  const listed = paths.map(normalPath);
  const unlisted = fields.map(({ name = "" }) => statePath(name)).filter((path) => !listed.includes(path));
  return (
    <Frame {...{ spot, label, description }} error={ownError}>
      {paths.map((_, index) => (
        <PathRow
          key={index}
          spot={inside(spot, index)}
          label={`${label} ${index + 1}`}
          accepts={accepts}
          onRemove={() => set(paths.length > 1 ? paths.toSpliced(index, 1) : undefined)}
        />
      ))}
      <Group gap={4}>
        <ValuePicker
          {...{ spot, accepts }}
          onPick={({ path }) => set([...new Set([...paths, path])])}
          target={(toggle) => (
            <AddButton aria-label={`Add a value to ${label}`} onClick={toggle}>
              Add a value
            </AddButton>
          )}
        />
        {unlisted.length > 1 && (
          <AddButton aria-label={`Add the whole start form to ${label}`} onClick={() => set([...paths, ...unlisted])}>
            Add the whole start form
          </AddButton>
        )}
      </Group>
    </Frame>
  );
}
