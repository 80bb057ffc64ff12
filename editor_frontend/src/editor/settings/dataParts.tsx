// The parts of a piece of data that has several: named values, or a list.
import { Group, TextInput } from "@mantine/core";
import { ArrowUp } from "lucide-react";
import { type Json, type JsonObject, own } from "../../api/json";
import { type Spot, inside, spotId } from "../../flow/model";
import { uniqueName } from "../../flow/names";
import { humanize } from "../../flow/format";
import { Caption } from "../../ui/text";
import { useRefusal } from "../../ui/unreadable";
import { useEditor } from "../context";
import { emptyOf, foldedParts } from "./dataSchemas";
import { type DataProps, DataSetting } from "./DataSetting";
import { AddButton, RowButton } from "../../ui/buttons";
import { Fold, Removable, Row } from "./Frame";
import { useSetting } from "./setting";
import { useTypedText } from "../../ui/useTypedText";
import classes from "./settings.module.css";
import { ToolSetting } from "./ToolSetting";

function EntryName({ spot, name, taken }: { spot: Spot; name: string; taken: string[] }) {
  const { apply } = useEditor();
  const { text, remember, forget } = useTypedText(name, name);
  const isFree = (to: string) => to === name || (to !== "" && !taken.includes(to));
  const refusal = text && !isFree(text) ? "This name is taken." : undefined;
  const ref = useRefusal(refusal);
  return (
    <TextInput
      aria-label={`Name of ${name}`}
      data-at={[...spot.keys, name].join("/")}
      flex={1}
      fw={600}
      value={text}
      ref={ref}
      error={refusal}
      onBlur={forget}
      onChange={({ currentTarget: { value: to } }) => {
        remember(to, isFree(to) ? to : name);
        if (isFree(to)) apply([{ type: "rename-entry", spot, from: name, to }], spotId(spot));
      }}
    />
  );
}

export function Entries({ spot, label, schema = {}, isFixed, isEntry, value }: DataProps & { value: JsonObject }) {
  const { goTo } = useEditor();
  const { setKeys } = useSetting(spot);
  const described = schema.properties ?? {};
  const names = Object.keys(value);
  const [shown, folded] = foldedParts(schema);
  const add = () => {
    const name = uniqueName("name", (candidate) => names.includes(candidate));
    setKeys({ [name]: "" });
    goTo(inside(spot, name));
  };
  const part = (name: string) => (
    <ToolSetting
      key={name}
      spot={inside(spot, name)}
      label={described[name]?.title ?? humanize(name)}
      // In a list, the same hints on every item would bury the values.
      description={isEntry && spot.keys.at(-1) !== 0 ? undefined : described[name]?.description}
      schema={described[name]}
      isOptional={!schema.required?.includes(name)}
      isFixed={isFixed || described[name]?.writtenOut}
    />
  );
  return (
    <>
      {shown.map(part)}
      {folded.length > 0 && (
        <Fold title={`${folded.length} more`} spot={spot} keys={folded}>
          {folded.map(part)}
        </Fold>
      )}
      {names
        .filter((name) => !own(described, name))
        .map((name, index) => (
          <div key={index} className={classes.card}>
            <Removable
              head={<EntryName spot={spot} name={name} taken={names} />}
              button={<RowButton label={`Remove ${name}`} onClick={() => setKeys({ [name]: undefined })} />}
            >
              <DataSetting spot={inside(spot, name)} label={`Value of ${name}`} isFixed={isFixed} isEntry />
            </Removable>
          </div>
        ))}
      {!schema.properties && (
        <AddButton aria-label={`Add a named value to ${label}`} onClick={add}>
          Add a named value
        </AddButton>
      )}
    </>
  );
}

export function Items({ spot, label, schema = {}, isFixed, value }: DataProps & { value: Json[] }) {
  const { set } = useSetting<Json[]>(spot);
  return value.map((item, index) => {
    const name = `${label} ${index + 1}`;
    const remove = <RowButton label={`Remove ${name}`} onClick={() => set(value.toSpliced(index, 1))} />;
    const setting = (
      <ToolSetting spot={inside(spot, index)} label={name} schema={schema.items} isFixed={isFixed} isEntry />
    );
    if (!schema.items?.properties)
      return (
        <Row key={index}>
          <div className={classes.grows}>{setting}</div>
          {remove}
        </Row>
      );
    const moveUp = () => set(value.toSpliced(index, 1).toSpliced(index - 1, 0, item));
    return (
      <div key={index} className={classes.card} role="group" aria-label={name}>
        <Group gap={0} mt={-8} mb={-6} wrap="nowrap">
          <Caption fw={600} flex={1}>
            {index + 1} of {value.length}
          </Caption>
          {index > 0 && <RowButton label={`Move ${name} up`} icon={ArrowUp} onClick={moveUp} />}
          {remove}
        </Group>
        {setting}
      </div>
    );
  });
}

export function AddItem({ spot, label, schema = {} }: DataProps) {
  const { value = [], set } = useSetting<Json[]>(spot);
  return (
    <AddButton
      aria-label={schema.items?.properties ? undefined : `Add an item to ${label}`}
      onClick={() => set([...value, emptyOf(schema.items)])}
    >
      {schema.items?.properties ? `Add to “${label}”` : "Add an item"}
    </AddButton>
  );
}
