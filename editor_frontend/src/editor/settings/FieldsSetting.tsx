// The fields of a form: a flow's input, a question's form, an agent's output.
import { Checkbox, Group, Menu, TextInput } from "@mantine/core";
import { Trash2 } from "lucide-react";
import type { Edit } from "../../flow/edits";
import { fieldTitle } from "../../flow/labels";
import { type Field, type FieldType, type Spot, inside, spotId } from "../../flow/model";
import { uniqueName, keyFrom, keysInUse } from "../../flow/names";
import { wouldBeMistaken } from "../../flow/formRenaming";
import { lineTable } from "../../flow/lineTable";
import { findStep, read } from "../../flow/places";
import { CURRENCIES, TEXT_FORMATS, TYPE_WORDS, homeCurrency } from "../../flow/fieldKinds";
import { type Editor, useEditor } from "../context";
import { schemaOfField } from "./dataSchemas";
import { DataSetting } from "./DataSetting";
import { AddButton, MoveButtons, RowButton } from "../../ui/buttons";
import { FieldRules, LimitSetting } from "./FieldRules";
import { LookUpSetting, TableChoicesSetting } from "./FieldTables";
import { FormPreview } from "./FormPreview";
import { Fold, Frame, Removable, Row } from "./Frame";
import { OptionsSetting } from "./OptionsSetting";
import { marking, useSetting } from "./setting";
import classes from "./settings.module.css";
import { type Choice, Choose } from "../../ui/Choose";
import { ChoiceSetting, FlagSetting, NameSetting, NumberSetting, TextSetting } from "./simple";

type FieldKind = FieldType | "money" | "fromTable" | "lookUp";

const FIELD_KINDS = (
  ["text", "money", "number", "date", "choice", "boolean", "file", "person", "list", "object"] as const
).map((kind): Choice<FieldKind> => [kind, TYPE_WORDS[kind]]);

/** An agent's answer has fields too, but nobody enters it. */
const isForm = (spot: Spot) => spot.keys[0] !== "output";

/** Only a form reads tables, and a list's item has no name to look up. */
function kindsAt(spot: Spot): Choice<FieldKind>[] {
  if (!isForm(spot)) return FIELD_KINDS;
  const lookUp: Choice<FieldKind>[] = spot.keys.at(-1) === "items" ? [] : [["lookUp", "Value from a table"]];
  return [...FIELD_KINDS, ["fromTable", "Choice from a table"], ...lookUp];
}

function kindOf({ fromTable, lookUp, currency, type }: Field) {
  if (fromTable ?? lookUp) return fromTable ? "fromTable" : "lookUp";
  return currency ? "money" : (type as FieldKind);
}

const usualCurrency = ({ flow }: Editor) => flow.input?.find((field) => field.currency)?.currency ?? homeCurrency();

function keysFor(kind: FieldKind, editor: Editor): Field {
  if (kind === "fromTable") return { type: "choice", fromTable: {} };
  if (kind === "lookUp") return { type: "text", lookUp: {} };
  const currency = usualCurrency(editor);
  return {
    type: kind === "money" ? "number" : kind,
    ...(kind === "money" && { currency }),
    ...(kind === "choice" && { options: ["Choice 1", "Choice 2"] }),
    ...(kind === "list" && { items: { type: "text" } }),
    ...(kind === "object" && { fields: [] }),
  };
}

const UNNAMED = "field";
const stemOf = (name: string) => name.replace(/\d+$/, "");

function nameFor(label: string, list: Spot, { flow }: Editor, own?: string): string {
  const siblings = ((read(flow, list) ?? []) as Field[]).map((field) => field.name);
  const isTopLevel = list.step === null && list.keys.length === 1;
  const taken = new Set([...siblings, ...(isTopLevel ? keysInUse(flow) : ["choice"])]);
  const index = siblings.indexOf(own);
  const isTaken = (name: string) => taken.has(name) || (index >= 0 && wouldBeMistaken(flow, inside(list, index), name));
  return uniqueName(keyFrom(label, UNNAMED), (name) => name !== own && isTaken(name));
}

const KEYS_OF_A_TYPE =
  "currency min max places format options several items fields default total calculate fromTable lookUp".split(" ");

function KindSelect({ spot, label }: { spot: Spot; label: string }) {
  const editor = useEditor();
  const { value: field = {}, setKeys } = useSetting<Field>(spot);
  const cleared = Object.fromEntries(KEYS_OF_A_TYPE.map((key) => [key, undefined]));
  return (
    <Choose
      aria-label={label}
      value={kindOf(field)}
      choices={kindsAt(spot)}
      onChange={(kind) => setKeys({ ...cleared, ...keysFor(kind, editor) })}
    />
  );
}

function KindDetails({ spot, field, title }: { spot: Spot; field: Field; title: string }) {
  const { setKeys } = useSetting<Field>(spot);
  if (field.lookUp) return <LookUpSetting spot={spot} />;
  if (field.currency) return <ChoiceSetting spot={inside(spot, "currency")} label="Currency" choices={CURRENCIES} />;
  if (field.type === "choice")
    return (
      <>
        {field.fromTable ? (
          <TableChoicesSetting spot={inside(spot, "fromTable")} />
        ) : (
          <OptionsSetting spot={inside(spot, "options")} noun="Choice" />
        )}
        <Checkbox
          label="Several may be chosen"
          checked={!!field.several}
          onChange={() =>
            setKeys({ several: !field.several || undefined, default: undefined, min: undefined, max: undefined })
          }
        />
      </>
    );
  if (field.type === "object")
    return <FieldsSetting spot={inside(spot, "fields")} addLabel={`Add a field to ${title}`} />;
  if (field.type !== "list") return null;
  const items = inside(spot, "items");
  return (
    <div className={classes.nested}>
      <Frame spot={items} label="Each item is">
        <KindSelect spot={items} label={`Type of each item of ${title}`} />
      </Frame>
      <KindDetails spot={items} field={field.items ?? {}} title={title} />
      <Fold title="More about each item" spot={items}>
        <TextSetting spot={inside(items, "label")} label="What one item is called" />
        <Extras spot={items} field={field.items ?? {}} />
      </Fold>
    </div>
  );
}

const TOTALS: Choice<boolean | undefined>[] = [
  [undefined, "If this is the column of amounts"],
  [true, "Yes"],
  [false, "No"],
];

function limitLabels({ type, several }: Field): [lowest: string, highest: string] | undefined {
  if (type === "number") return ["Lowest value", "Highest value"];
  if (type === "date") return ["Earliest date", "Latest date"];
  if (type === "list") return ["Fewest items", "Most items"];
  return several ? ["Fewest choices", "Most choices"] : undefined;
}

function Limits({ spot, field }: { spot: Spot; field: Field }) {
  const labels = limitLabels(field);
  if (!labels) return null;
  const isEnteredMoney = field.currency !== undefined && isForm(spot) && !field.calculate;
  const limit = { kind: field.type === "date" ? field.type : ("number" as const), isForm: isForm(spot) };
  return (
    <>
      <LimitSetting
        {...limit}
        spot={inside(spot, "min")}
        label={labels[0]}
        description={isEnteredMoney ? "To allow refunds, give a negative amount." : undefined}
        placeholder={isEnteredMoney ? "0" : undefined}
      />
      <LimitSetting {...limit} spot={inside(spot, "max")} label={labels[1]} />
      {field.type === "number" && (
        <NumberSetting
          spot={inside(spot, "places")}
          label="Most decimals"
          description={
            field.calculate ? "The result is rounded, halves up." : "A value with more is refused, never rounded."
          }
          placeholder={field.currency && isForm(spot) ? `As usual for ${field.currency}` : "No limit"}
        />
      )}
    </>
  );
}

function Extras({ spot, field }: { spot: Spot; field: Field }) {
  return (
    <>
      {!field.requiredIf && <FlagSetting spot={inside(spot, "required")} label="Must be filled in" byDefault />}
      <TextSetting spot={inside(spot, "help")} label="Hint" />
      {field.type === "text" && (
        <ChoiceSetting spot={inside(spot, "format")} label="Kind of text" choices={TEXT_FORMATS} />
      )}
      <Limits spot={spot} field={field} />
      {!field.calculate && !field.lookUp && (
        <DataSetting
          key={`${field.type} ${field.several}`}
          spot={inside(spot, "default")}
          label="Filled in beforehand"
          schema={schemaOfField(field)}
          isFixed={spot.step === null || !isForm(spot)}
        />
      )}
    </>
  );
}

function Layout({ spot, field }: { spot: Spot; field: Field }) {
  if (spot.keys.at(-3) !== "items")
    return (
      <TextSetting spot={inside(spot, "section")} label="Heading above it" description="It starts a new section." />
    );
  return (
    field.type === "number" && <ChoiceSetting spot={inside(spot, "total")} label="Show its total" choices={TOTALS} />
  );
}

function FieldCard({ list, index, fields }: { list: Spot; index: number; fields: Field[] }) {
  const editor = useEditor();
  const spot = inside(list, index);
  const { value: field = {}, set, ownError } = useSetting<Field>(spot);
  const { set: setFields } = useSetting<Field[]>(list);
  const title = fieldTitle(field);
  const relabel = (label: string) => {
    const edits: Edit[] = [{ type: "set", spot, values: { label: label || undefined } }];
    // Once saved, the name is what other systems, other flows and past runs know the field by.
    const isSaved = ((read(editor.saved, list) ?? []) as Field[]).some((savedField) => savedField.name === field.name);
    const follows = !isSaved && stemOf(field.name ?? "") === stemOf(keyFrom(field.label ?? "", UNNAMED));
    if (follows)
      edits.push({ type: "rename", spot: inside(spot, "name"), to: nameFor(label, list, editor, field.name) });
    editor.apply(edits, spotId(spot));
  };
  const swapWith = (other: number) => {
    setFields(fields.with(index, fields[other] as Field).with(other, field));
    editor.goTo(inside(list, other));
  };
  return (
    <div className={classes.card} role="group" aria-label={`Field ${title}`} {...marking(spot)}>
      <Removable
        head={
          <>
            <TextInput
              aria-label="Field label"
              flex={1}
              placeholder={stemOf(field.name ?? "") === UNNAMED ? "What is it called?" : title}
              value={field.label ?? ""}
              error={ownError}
              onChange={(event) => relabel(event.currentTarget.value)}
            />
            <KindSelect spot={spot} label={`Type of ${title}`} />
          </>
        }
        button={<RowButton icon={Trash2} label={`Remove ${title}`} onClick={() => set(undefined)} />}
      >
        <KindDetails spot={spot} field={field} title={title} />
        <Fold
          title={field.required === false ? "More (optional field)" : "More"}
          spot={spot}
          holds={["default", "name", "min", "max", "places", "format", "section", "total"]}
        >
          <Extras spot={spot} field={field} />
          {isForm(spot) && <Layout spot={spot} field={field} />}
          <NameSetting
            spot={inside(spot, "name")}
            label="Name for other systems"
            description="This flow follows a change. Whatever starts it from outside does not."
          />
          <Row>
            <MoveButtons
              up={`Move ${title} up`}
              down={`Move ${title} down`}
              index={index}
              count={fields.length}
              onSwap={swapWith}
            />
          </Row>
        </Fold>
        {isForm(spot) && <FieldRules spot={spot} field={field} />}
      </Removable>
    </div>
  );
}

interface FieldsSettingProps {
  spot: Spot;
  label?: string;
  description?: string;
  addLabel?: string;
}

export function FieldsSetting({ spot, label, description, addLabel = "Add a field" }: FieldsSettingProps) {
  const editor = useEditor();
  const { value: fields = [], set, ownError } = useSetting<Field[]>(spot);
  const add = (kind: FieldKind) => {
    set([...fields, { name: nameFor("", spot, editor), ...keysFor(kind, editor) }]);
    editor.goTo(inside(spot, fields.length));
  };
  const isWholeForm = spot.keys.length === 1 && isForm(spot);
  const addTable = () => {
    set([
      ...fields,
      ...lineTable(nameFor("Lines", spot, editor), nameFor("Total", spot, editor), usualCurrency(editor)),
    ]);
    editor.goTo(inside(spot, fields.length));
  };
  return (
    <Frame {...{ spot, label, description }} error={ownError}>
      {fields.map((_, index) => (
        <FieldCard key={index} list={spot} index={index} fields={fields} />
      ))}
      <Group justify="space-between" gap={4}>
        <Menu position="bottom-start" returnFocus={false} shadow="md" width={180} transitionProps={{ duration: 0 }}>
          <Menu.Target>
            <AddButton variant={spot.keys.length === 1 ? "light" : "subtle"}>{addLabel}</AddButton>
          </Menu.Target>
          <Menu.Dropdown>
            {kindsAt(spot).map(([kind, words]) => (
              <Menu.Item key={kind} onClick={() => add(kind)}>
                {words}
              </Menu.Item>
            ))}
            {isWholeForm && <Menu.Item onClick={addTable}>Lines with a total</Menu.Item>}
          </Menu.Dropdown>
        </Menu>
        {isWholeForm && fields.length > 0 && <FormPreview fields={fields} step={findStep(editor.flow, spot.step)} />}
      </Group>
    </Frame>
  );
}
