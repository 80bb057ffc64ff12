import { Group, Stack, TextInput } from "@mantine/core";
import { AtSign, Type } from "lucide-react";
import { isNumber } from "../../api/json";
import {
  type Comparison,
  type Verb,
  asComparison,
  asCondition,
  conditionKeys,
  takesValue,
  verbWords,
  verbsFor,
} from "../../flow/conditions";
import { type Condition, type Scalar, type Spot, inside, spotId } from "../../flow/model";
import { isDay } from "../../flow/format";
import { PersonSelect } from "../../ui/form/SingleInput";
import type { ValueType } from "../checking";
import { useEditor } from "../context";
import { typeAt } from "../values/offers";
import { ValueSelect } from "../values/ValueSelect";
import { AddButton, RowButton } from "../../ui/buttons";
import { Frame, Removable, Row } from "./Frame";
import { NumberInput } from "../../ui/NumberInput";
import { useSetting } from "./setting";
import classes from "./settings.module.css";
import { type Choice, Choose } from "../../ui/Choose";

const OTHER_SIDE = "Compared with";
const YES_NO: Choice<Scalar | undefined>[] = [
  [true, "Yes"],
  [false, "No"],
];
const KINDS: Choice<ValueType["type"]>[] = [
  ["text", "as text"],
  ["number", "as a number"],
  ["boolean", "as yes or no"],
];
const EMPTY: Partial<Record<ValueType["type"], Scalar>> = { text: "", number: 0, boolean: true };

const kindOf = (value: Scalar) => (isNumber(value) ? "number" : typeof value === "boolean" ? "boolean" : "text");

interface LiteralProps {
  type: ValueType;
  value: Scalar | undefined;
  onChange: (value: Scalar | undefined) => void;
}

function Literal({ type, value, onChange }: LiteralProps) {
  const named = { "aria-label": OTHER_SIDE, flex: 1, miw: 0 };
  const text = value === undefined ? "" : String(value);
  if (type.type === "number")
    return (
      <NumberInput
        {...named}
        unit={type.currency ?? undefined}
        value={isNumber(value) ? value : undefined}
        onChange={onChange}
      />
    );
  if (type.type === "boolean") return <Choose {...named} value={value} choices={YES_NO} onChange={onChange} />;
  if (type.options)
    return (
      <Choose {...named} value={value} choices={type.options.map((option) => [option, option])} onChange={onChange} />
    );
  if (type.type === "person")
    return <PersonSelect {...named} label="" value={text || null} onChange={(name) => onChange(name ?? undefined)} />;
  const isDate = type.type === "date" && (!text || isDay(text));
  return (
    <TextInput
      {...named}
      type={isDate ? "date" : "text"}
      value={text}
      onChange={({ currentTarget }) => onChange(isDate ? currentTarget.value || undefined : currentTarget.value)}
    />
  );
}

interface SentenceProps {
  spot: Spot;
  comparison: Comparison;
  onChange: (comparison: Comparison, isTyping?: boolean) => void;
}

function Sentence({ spot, comparison, onChange }: SentenceProps) {
  const editor = useEditor();
  const { path, verb, value, valuePath } = comparison;
  const type = typeAt(editor, spot, path);
  const wanted = type.type === "list" ? (type.items ?? { type: "any" as const }) : type;
  const isOrder = verb !== undefined && !verbsFor("text").includes(verb);
  const other: ValueType =
    wanted.type !== "any" ? wanted : { type: value === undefined ? (isOrder ? "number" : "text") : kindOf(value) };
  const verbs = [...new Set([...verbsFor(type.type), ...(verb ? [verb] : [])])];
  const pick = (picked: string, pickedType: ValueType) => {
    const fits = path && pickedType.type === type.type && !pickedType.options;
    const first = pickedType.type === "boolean" ? true : pickedType.options?.[0];
    onChange(
      fits ? { ...comparison, path: picked } : { path: picked, verb: verbsFor(pickedType.type)[0], value: first },
    );
  };
  const setVerb = (next: Verb | undefined) => onChange({ ...comparison, verb: next });
  return (
    <Stack gap={6} flex={1} miw={0}>
      <ValueSelect spot={spot} label="Value to look at" path={path} onPick={(offer) => pick(offer.path, offer.type)} />
      {path && (
        <Row>
          <Choose
            aria-label="Comparison"
            value={verb}
            choices={verbs.map((option) => [option, verbWords(option, type.type)])}
            onChange={setVerb}
          />
          {takesValue(verb) &&
            (valuePath === undefined ? (
              <>
                <Literal
                  type={other}
                  value={value}
                  onChange={(typed) => onChange({ ...comparison, value: typed }, true)}
                />
                <RowButton
                  icon={AtSign}
                  label="Compare with another value"
                  onClick={() => onChange({ path, verb, valuePath: "" })}
                />
              </>
            ) : (
              <>
                <ValueSelect
                  spot={spot}
                  label={OTHER_SIDE}
                  path={valuePath}
                  accepts={wanted.type === "number" || wanted.type === "date" ? [wanted.type] : undefined}
                  onPick={(offer) => onChange({ path, verb, valuePath: offer.path })}
                />
                <RowButton icon={Type} label="Compare with a fixed value" onClick={() => onChange({ path, verb })} />
              </>
            ))}
        </Row>
      )}
      {path && wanted.type === "any" && takesValue(verb) && valuePath === undefined && (
        <Choose
          aria-label="Compare as"
          value={other.type}
          choices={KINDS}
          onChange={(kind) => onChange({ path, verb, value: EMPTY[kind] })}
        />
      )}
    </Stack>
  );
}

const JOINERS: Choice<"all" | "any">[] = [
  ["all", "All of these hold"],
  ["any", "Any of these holds"],
];

function Part({ spot, onRemove }: { spot: Spot; onRemove?: () => void }) {
  const { apply, goTo } = useEditor();
  const { value: condition = {}, error, ownError } = useSetting<Condition>(spot);
  const replace = (next: Condition, isTyping = false) =>
    apply([{ type: "set", spot, values: conditionKeys(next) }], isTyping ? spotId(spot) : undefined);
  const comparison = asComparison(condition);
  const joiner = condition.all ? "all" : "any";
  const parts = condition[joiner] ?? [];
  const add = (key: "all" | "any", before: Condition[]) => {
    replace({ [key]: [...before, {}] });
    goTo(inside(spot, key, before.length));
  };
  const remove = onRemove && <RowButton label="Remove this condition" onClick={onRemove} />;
  if (comparison) {
    return (
      <Frame spot={spot} error={error}>
        <Row>
          <Sentence
            spot={spot}
            comparison={comparison}
            onChange={(next, isTyping) => replace(asCondition(next), isTyping)}
          />
          {remove}
        </Row>
        {comparison.path && (
          <Group gap={0}>
            <AddButton onClick={() => add("all", [asCondition(comparison)])}>and</AddButton>
            <AddButton onClick={() => add("any", [asCondition(comparison)])}>or</AddButton>
          </Group>
        )}
      </Frame>
    );
  }
  const without = (index: number) =>
    parts.length <= 2 ? (parts[1 - index] ?? {}) : { [joiner]: parts.toSpliced(index, 1) };
  return (
    <Frame spot={spot} error={ownError}>
      <Removable
        button={remove}
        head={
          <Choose
            aria-label="How the conditions combine"
            value={joiner}
            choices={JOINERS}
            onChange={(key) => replace({ [key]: parts })}
          />
        }
      >
        <div className={classes.nested}>
          {parts.map((_, index) => (
            <Part key={index} spot={inside(spot, joiner, index)} onRemove={() => replace(without(index))} />
          ))}
          <AddButton onClick={() => add(joiner, parts)}>Add a condition</AddButton>
        </div>
      </Removable>
    </Frame>
  );
}

/** A condition as sentences of drop-downs. With `addLabel` it may be left out. */
export function ConditionSetting({ spot, label, addLabel }: { spot: Spot; label?: string; addLabel?: string }) {
  const { goTo } = useEditor();
  const { value, set } = useSetting<Condition>(spot);
  if (addLabel && !value) {
    const add = () => {
      set({});
      goTo(spot);
    };
    return <AddButton onClick={add}>{addLabel}</AddButton>;
  }
  return (
    <div role="group" aria-label={label}>
      <Frame spot={spot} label={label}>
        <Part spot={spot} onRemove={addLabel ? () => set(undefined) : undefined} />
      </Frame>
    </div>
  );
}
