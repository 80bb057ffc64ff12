// Any piece of data in a step: a tool's input, a flow's result, a default. A schema, if there is one, shapes it.
import { ActionIcon, Menu, TextInput } from "@mantine/core";
import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { type Json, type JsonObject, isNumber, isObject, own } from "../../api/json";
import { type Field, type Spot, inside, spotId } from "../../flow/model";
import { fresh } from "../../flow/names";
import { fieldTitle } from "../../flow/labels";
import { humanize } from "../../ui/format";
import type { Schema } from "../catalog";
import { useEditor } from "../context";
import classes from "../editor.module.css";
import { TemplateInput } from "../values/TemplateInput";
import { AddButton, Frame, Row, RowButton } from "./Frame";
import { NumberInput } from "./NumberInput";
import { useSetting, useTypedText } from "./setting";
import { type Choice, Choose } from "./simple";

const KINDS = {
  string: { words: "Text or a value", empty: "" },
  number: { words: "A number", empty: 0 },
  boolean: { words: "Yes or no", empty: true },
  object: { words: "Named values", empty: {} },
  array: { words: "A list", empty: [] },
  null: { words: "Nothing", empty: null },
} satisfies Record<string, { words: string; empty: Json }>;
type DataKind = keyof typeof KINDS;

const FIELD_KINDS: Record<string, DataKind> = { number: "number", boolean: "boolean", list: "array", object: "object" };

export function schemaOfField(field: Field): Schema {
  return {
    type: FIELD_KINDS[field.type ?? ""] ?? "string",
    description: field.help,
    enum: field.options,
    items: field.items && schemaOfField(field.items),
    required: field.fields?.filter((one) => one.required !== false).map((one) => one.name ?? ""),
    properties:
      field.fields &&
      Object.fromEntries(
        field.fields.map((one) => [one.name ?? "", { ...schemaOfField(one), title: fieldTitle(one) }]),
      ),
  };
}

function kindOf(value: Json): DataKind {
  if (value === null) return "null";
  if (isNumber(value)) return "number";
  return Array.isArray(value) ? "array" : (typeof value as DataKind);
}

function kindsOf(schema: Schema): DataKind[] {
  const types = [schema.type ?? []].flat().map((type) => (type === "integer" ? "number" : (type as DataKind)));
  return [...types, ...(schema.anyOf ?? []).flatMap(kindsOf)];
}

interface Props {
  spot: Spot;
  label: string;
  description?: string;
  schema?: Schema;
  /** It is no template, so it takes no values. */
  isFixed?: boolean;
  /** The kind to start from where the schema names none. */
  usually?: DataKind;
  /** It is an entry of a list or of named values, whose row holds its name and its remove button. */
  isEntry?: boolean;
}

function EntryName({ spot, name, taken }: { spot: Spot; name: string; taken: string[] }) {
  const { apply } = useEditor();
  const { text, remember, forget } = useTypedText(name, name);
  const isFree = (to: string) => to === name || (to !== "" && !taken.includes(to));
  return (
    <TextInput
      aria-label={`Name of ${name}`}
      data-at={[...spot.keys, name].join("/")}
      flex={1}
      fw={600}
      value={text}
      error={text && !isFree(text) ? "This name is taken." : undefined}
      onBlur={forget}
      onChange={({ currentTarget: { value: to } }) => {
        remember(to, isFree(to) ? to : name);
        if (isFree(to)) apply([{ type: "rename-entry", spot, from: name, to }], spotId(spot));
      }}
    />
  );
}

function Entries({ spot, label, schema = {}, isFixed, value }: Props & { value: JsonObject }) {
  const { goTo } = useEditor();
  const { setKeys } = useSetting(spot);
  const described = schema.properties ?? {};
  const names = Object.keys(value);
  const add = () => {
    const name = fresh("name", (one) => names.includes(one));
    setKeys({ [name]: "" });
    goTo(inside(spot, name));
  };
  return (
    <>
      {Object.entries(described).map(([name, part]) => (
        <DataSetting
          key={name}
          spot={inside(spot, name)}
          label={part.title ?? humanize(name)}
          description={part.description}
          schema={part}
          isFixed={isFixed}
        />
      ))}
      {names
        .filter((name) => !own(described, name))
        .map((name, index) => (
          <div key={index} className={classes.card}>
            <Row>
              <EntryName spot={spot} name={name} taken={names} />
              <RowButton label={`Remove ${name}`} onClick={() => setKeys({ [name]: undefined })} />
            </Row>
            <DataSetting spot={inside(spot, name)} label={`Value of ${name}`} isFixed={isFixed} isEntry />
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

function Items({ spot, label, schema = {}, isFixed, value }: Props & { value: Json[] }) {
  const { set } = useSetting<Json[]>(spot);
  return (
    <>
      {value.map((_, index) => (
        <Row key={index}>
          <div className={classes.grows}>
            <DataSetting
              spot={inside(spot, index)}
              label={`${label} ${index + 1}`}
              schema={schema.items}
              isFixed={isFixed}
              isEntry
            />
          </div>
          <RowButton label={`Remove ${label} ${index + 1}`} onClick={() => set(value.toSpliced(index, 1))} />
        </Row>
      ))}
      <AddButton
        aria-label={`Add an item to ${label}`}
        onClick={() => set([...value, KINDS[kindsOf(schema.items ?? {})[0] ?? "string"].empty])}
      >
        Add an item
      </AddButton>
    </>
  );
}

export function DataSetting(props: Props) {
  const { spot, label, description, schema = {}, isFixed, usually = "string", isEntry } = props;
  const { value, set, type, error, ownError } = useSetting<Json>(spot);
  const typed = kindsOf(schema);
  // An emptied box stays the kind of box that it was.
  const [chosen, setChosen] = useState<DataKind | "listed">();
  const isListed = value === undefined ? (chosen ?? "listed") === "listed" : schema.enum?.includes(value);
  const kind =
    schema.enum && isListed ? "listed" : value === undefined ? (chosen ?? typed[0] ?? usually) : kindOf(value);
  const offered = typed.length
    ? [...new Set([...typed, ...(isFixed ? [] : ["string" as const])])]
    : (Object.keys(KINDS) as DataKind[]);
  const unset: Choice<Json | undefined>[] = isEntry
    ? []
    : [[undefined, typeof schema.default === "string" ? `${schema.default} (usual)` : "Not set"]];
  const setText = (text: string) => {
    setChosen("string");
    type(text || isEntry ? text : undefined);
  };
  const named = { "aria-label": label, flex: 1, miw: 0 };
  const isNested = kind === "object" || kind === "array";
  const switchTo = (next: DataKind | "listed") => {
    setChosen(next);
    if (next === "listed") set(schema.enum?.[0]);
    else set(next === "string" && !isEntry ? undefined : KINDS[next].empty);
  };
  const setNumber = (number: Json | undefined) => {
    setChosen("number");
    type(number);
  };
  return (
    <Frame
      spot={spot}
      label={isEntry ? undefined : label}
      description={description}
      error={isNested ? ownError : error}
    >
      <Row>
        {kind === "listed" && (
          <Choose
            {...named}
            value={value}
            choices={[
              ...unset,
              ...(schema.enum ?? []).map((one): Choice<Json> => [
                one,
                typeof one === "string" ? one : JSON.stringify(one),
              ]),
            ]}
            onChange={set}
          />
        )}
        {kind === "string" && !isFixed && (
          <TemplateInput spot={spot} label={label} value={typeof value === "string" ? value : ""} onChange={setText} />
        )}
        {kind === "string" && isFixed && (
          <TextInput
            {...named}
            value={typeof value === "string" ? value : ""}
            onChange={(event) => setText(event.currentTarget.value)}
          />
        )}
        {kind === "number" && (
          <NumberInput
            {...named}
            value={isNumber(value) ? value : undefined}
            fallback={isEntry ? 0 : undefined}
            onChange={setNumber}
          />
        )}
        {kind === "boolean" && (
          <Choose {...named} value={value} choices={[...unset, [true, "Yes"], [false, "No"]]} onChange={set} />
        )}
        {kind === "null" && <TextInput {...named} value="Nothing" readOnly />}
        {isNested && (
          <div
            className={`${classes.grows} ${schema.properties && spot.keys.length === 1 ? classes.stack : classes.nested}`}
          >
            {kind === "object" ? (
              <Entries {...props} value={isObject(value) ? value : {}} />
            ) : (
              <Items {...props} value={Array.isArray(value) ? value : []} />
            )}
          </div>
        )}
        {(offered.length > 1 || (schema.enum && !isFixed) || (isNested && value !== undefined)) && (
          <Menu position="bottom-end">
            <Menu.Target>
              <ActionIcon
                variant="subtle"
                color="gray"
                mt={4}
                className={isNested && !isEntry ? classes.corner : undefined}
                aria-label={`Kind of ${label}`}
                title="Change what kind of thing this is"
              >
                <Ellipsis size={16} />
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown>
              {schema.enum && <Menu.Item onClick={() => switchTo("listed")}>One of the choices</Menu.Item>}
              {offered.map((one) => (
                <Menu.Item key={one} disabled={one === kind} onClick={() => switchTo(one)}>
                  {one === "string" && isFixed ? "Text" : KINDS[one].words}
                </Menu.Item>
              ))}
              {!isEntry && value !== undefined && <Menu.Item onClick={() => set(undefined)}>Clear</Menu.Item>}
            </Menu.Dropdown>
          </Menu>
        )}
      </Row>
    </Frame>
  );
}
