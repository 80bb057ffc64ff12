// Any piece of data in a step: a tool's input, a flow's result, a default. A schema, if there is one, shapes it.
import { Group, Menu, TextInput } from "@mantine/core";
import { useState } from "react";
import { type Json, isNumber, isObject, stringifyJson } from "../../api/json";
import { ConnectionSelect } from "../../connections/ConnectionSelect";
import type { Spot } from "../../flow/model";
import { slotFor, wholePath } from "../../flow/templates";
import { startsWith } from "../../flow/tree";
import { type Schema, optionLabel } from "../../tools/catalog";
import type { ValueType } from "../checking";
import { TemplateInput } from "../values/TemplateInput";
import { ValueSelect } from "../values/ValueSelect";
import { FixedText, KindMenu, UseValue } from "./dataControls";
import { AddItem, Entries, Items } from "./dataParts";
import { type Box, type DataKind, KINDS, boxFor, formFor, kindsOf, numberOrText } from "./dataSchemas";
import { AddButton } from "../../ui/buttons";
import { Frame, Row } from "./Frame";
import { NumberInput } from "../../ui/NumberInput";
import { useSetting } from "./setting";
import { useTypedText } from "../../ui/useTypedText";
import classes from "./settings.module.css";
import { type Choice, Choose } from "../../ui/Choose";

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

const ACCEPTED: Partial<Record<Box, ValueType["type"][]>> = {
  number: ["number"],
  boolean: ["boolean"],
  array: ["list"],
  object: ["object"],
};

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
  const isTop = spot.keys.length === 1 || startsWith(spot.keys.slice(-2), ["calculate", "input"]);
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
  const valueButton = takesValue && value === undefined && <UseValue {...pick} label={label} />;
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
                .filter((option) => isEntry || option !== schema.default || option === value)
                .map((option): Choice<Json> => [option, optionLabel(schema, option)]),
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
        {box === "string" && isFixed && (
          <FixedText {...named} value={text} isTall={isTall} onChange={setAs("string")} />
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
        {box === "number" && takesValue && <UseValue {...pick} label={label} isIcon />}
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
                  {valueButton}
                  <AddItem {...shaped} />
                </Group>
              </>
            ) : hasParts && isOptional && value === undefined ? (
              <Group gap={4}>
                {valueButton}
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
          <KindMenu label={label} isInCorner={isNested && !isEntry}>
            {hasList && <Menu.Item onClick={() => switchTo("listed")}>One of the choices</Menu.Item>}
            {offered.map((kind) => (
              <Menu.Item key={kind} disabled={kind === box && !tellsNumbers} onClick={() => switchTo(kind)}>
                {kind === "string" && isFixed ? "Text" : KINDS[kind].words}
              </Menu.Item>
            ))}
            {!isEntry && value !== undefined && <Menu.Item onClick={() => set(undefined)}>Clear</Menu.Item>}
          </KindMenu>
        )}
      </Row>
    </Frame>
  );
}
