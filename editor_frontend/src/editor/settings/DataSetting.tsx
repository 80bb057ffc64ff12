// Any piece of data in a step: a tool's input, a flow's result, a default. A schema, if there is one, shapes it.
import { ActionIcon, Button, Group, Menu, Textarea, TextInput } from "@mantine/core";
import { AtSign, Ellipsis } from "lucide-react";
import { useState } from "react";
import { type Json, isNumber, isObject, stringifyJson } from "../../api/json";
import { ConnectionSelect } from "../../connections/ConnectionSelect";
import type { Spot } from "../../flow/model";
import { slotFor, wholePath } from "../../flow/templates";
import { type Schema, optionLabel } from "../catalog";
import type { ValueType } from "../checking";
import classes from "../editor.module.css";
import { TemplateInput } from "../values/TemplateInput";
import { ValuePicker } from "../values/ValuePicker";
import { ValueSelect } from "../values/ValueSelect";
import { AddItem, Entries, Items } from "./dataParts";
import { type DataKind, KINDS, formFor, kindOf, kindsOf, numberOrText } from "./dataSchemas";
import { AddButton, Frame, Row } from "./Frame";
import { NumberInput } from "./NumberInput";
import { useSetting, useTypedText } from "./setting";
import { type Choice, Choose } from "./simple";

export interface DataProps {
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
  isOptional?: boolean;
}

/** "listed" is one of the schema's choices, or a connection. */
type Box = DataKind | "listed";

const ACCEPTED: Partial<Record<Box, ValueType["type"][]>> = {
  number: ["number"],
  boolean: ["boolean"],
  array: ["list"],
  object: ["object"],
};

function boxFor(schema: Schema, value: Json | undefined, chosen: Box | undefined, usually: DataKind): Box {
  const isConnection = schema.format === "connection";
  if (value === undefined) return chosen ?? (schema.enum || isConnection ? "listed" : (kindsOf(schema)[0] ?? usually));
  const isNamed = isConnection && chosen !== "string" && typeof value === "string" && !value.includes("{{");
  return isNamed || schema.enum?.includes(value) ? "listed" : kindOf(value);
}

export function DataSetting(props: DataProps) {
  const { spot, label, description, schema = {}, isFixed, isEntry, isOptional } = props;
  const usually = props.usually ?? schema.usually ?? "string";
  const { value, set, type, error, ownError } = useSetting<Json>(spot);
  // An emptied box stays the kind of box that it was.
  const [chosen, setChosen] = useState<Box>();
  const [wantsText, setWantsText] = useState(typeof value === "string" && numberOrText(value) !== value);
  const typed = kindsOf(schema);
  const tellsNumbers = !isFixed && !wantsText && typed.length === 0;
  const box =
    tellsNumbers && isNumber(value) && chosen === "string" ? "string" : boxFor(schema, value, chosen, usually);
  const offered = typed.length
    ? [...new Set([...typed, ...(isFixed ? [] : ["string" as const])])]
    : (Object.keys(KINDS) as DataKind[]);
  const hasList = !!schema.enum || schema.format === "connection";
  const usual =
    schema.default == null
      ? undefined
      : optionLabel({ labels: { true: "Yes", false: "No" }, ...schema }, schema.default);
  const unset: Choice<Json | undefined>[] = isEntry ? [] : [[undefined, usual ? `${usual} (usual)` : "Not set"]];
  const { text, remember } = useTypedText(
    value,
    typeof value === "string" ? value : isNumber(value) ? stringifyJson(value) : "",
  );
  const named = { "aria-label": label, flex: 1, miw: 0 };
  const isNested = box === "object" || box === "array";
  const shaped = { ...props, schema: isNested ? formFor(schema, box) : schema };
  const hasParts = box === "object" && !!shaped.schema.properties;
  const isTall = schema.format === "multiline";
  const isTop = spot.keys.length === 1;
  const isFlush = hasParts ? isTop || isEntry : !!shaped.schema.items?.properties;
  // The whole of it can be a value of the flow, which for a list or a file is the usual thing.
  const takesValue = !isFixed && !isTop && typed.length > 0;
  const isFile = takesValue && schema.format === "file" && (!text || wholePath(text) !== undefined);
  const setAs = (kind: Box) => (next: Json | undefined) => {
    setChosen(kind);
    type(next === "" && !isEntry ? undefined : next);
  };
  const setTemplate = (next: string) => {
    const meant = tellsNumbers ? numberOrText(next) : next;
    remember(next, meant);
    setAs("string")(meant);
  };
  const pick = {
    spot,
    accepts: isFile ? ["file" as const] : ACCEPTED[box],
    onPick: ({ path }: { path: string }) => set(slotFor(path)),
  };
  const switchTo = (next: Box) => {
    setChosen(next);
    setWantsText(next === "string");
    if (next === "listed") set(schema.enum?.[0]);
    else set(next === "string" && !isEntry ? undefined : KINDS[next].empty);
  };
  const useValue = takesValue && value === undefined && (
    <ValuePicker
      {...pick}
      target={(toggle) => (
        <Button
          variant="subtle"
          size="compact-sm"
          fw={500}
          leftSection={<AtSign size={14} />}
          aria-label={`Use a value as ${label}`}
          onClick={toggle}
        >
          Use a value
        </Button>
      )}
    />
  );
  const hasMenu = offered.length > 1 || (hasList && !isFixed) || ((isNested || isFile) && value !== undefined);
  return (
    <Frame
      spot={spot}
      label={isEntry ? undefined : label}
      description={box === "string" && isNumber(value) ? "This is read as a number." : description}
      error={isNested ? ownError : error}
    >
      <Row>
        {box === "listed" && schema.enum && (
          <Choose
            {...named}
            value={value}
            choices={[
              ...unset,
              ...schema.enum
                .filter((one) => isEntry || one !== schema.default || one === value)
                .map((one): Choice<Json> => [one, optionLabel(schema, one)]),
            ]}
            onChange={set}
          />
        )}
        {box === "listed" && !schema.enum && (
          <ConnectionSelect
            {...named}
            kinds={schema.kinds ?? []}
            none={isOptional ? "None" : undefined}
            value={text}
            onChange={set}
          />
        )}
        {box === "string" && isFile && <ValueSelect {...pick} label={label} path={wholePath(text)} />}
        {box === "string" && !isFixed && !isFile && (
          <TemplateInput
            {...{ spot, label }}
            value={text}
            placeholder={usual ?? (schema.format?.startsWith("date") ? "Such as 2030-01-31" : undefined)}
            isTall={isTall}
            onChange={setTemplate}
          />
        )}
        {box === "string" && isFixed && isTall && (
          <Textarea
            {...named}
            autosize
            minRows={3}
            spellCheck={false}
            value={text}
            onChange={(event) => setAs("string")(event.currentTarget.value)}
          />
        )}
        {box === "string" && isFixed && !isTall && (
          <TextInput {...named} value={text} onChange={(event) => setAs("string")(event.currentTarget.value)} />
        )}
        {box === "number" && (
          <NumberInput
            {...named}
            value={isNumber(value) ? value : undefined}
            placeholder={usual}
            fallback={isEntry ? 0 : undefined}
            onChange={setAs("number")}
          />
        )}
        {box === "number" && takesValue && (
          <ValuePicker
            {...pick}
            target={(toggle) => (
              <ActionIcon
                variant="light"
                mt={4}
                aria-label={`Use a value as ${label}`}
                title="Use a value"
                onClick={toggle}
              >
                <AtSign size={16} />
              </ActionIcon>
            )}
          />
        )}
        {box === "boolean" && (
          <Choose {...named} value={value} choices={[...unset, [true, "Yes"], [false, "No"]]} onChange={set} />
        )}
        {box === "null" && <TextInput {...named} value="Nothing" readOnly />}
        {isNested && (
          <div className={`${classes.grows} ${isFlush ? classes.stack : classes.nested}`}>
            {box === "array" ? (
              <>
                <Items {...shaped} value={Array.isArray(value) ? value : []} />
                <Group gap={4}>
                  {useValue}
                  <AddItem {...shaped} />
                </Group>
              </>
            ) : hasParts && isOptional && value === undefined ? (
              <Group gap={4}>
                {useValue}
                <AddButton aria-label={`Fill in ${label}`} onClick={() => set({})}>
                  Fill in
                </AddButton>
              </Group>
            ) : (
              <Entries {...shaped} value={isObject(value) ? value : {}} />
            )}
          </div>
        )}
        {hasMenu && !(hasParts && isEntry) && (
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
              {hasList && <Menu.Item onClick={() => switchTo("listed")}>One of the choices</Menu.Item>}
              {offered.map((one) => (
                <Menu.Item key={one} disabled={one === box && !tellsNumbers} onClick={() => switchTo(one)}>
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
