import { Button, Group, Input, Text } from "@mantine/core";
import { Trash2, X } from "lucide-react";
import { useState } from "react";
import type { Json } from "../../api/json";
import { type Verb, takesValue, verbWords, verbsFor } from "../../flow/conditions";
import {
  type Rule,
  type TestColumn,
  columnsOf,
  isEmptyRule,
  placeOf,
  withCell,
  withResult,
} from "../../flow/decisions";
import { type Key, inside } from "../../flow/model";
import { slotFor } from "../../flow/templates";
import { startsWith } from "../../flow/tree";
import { type Entered, Grid, type GridColumn } from "../../grid/Grid";
import { IconButton, MoveButtons, RowButton, SecondaryButton } from "../../ui/buttons";
import { Choose } from "../../ui/Choose";
import { Dialog } from "../../ui/FormDialog";
import { notifyRefusal } from "../../ui/notify";
import { Faint, Note, Subheading } from "../../ui/text";
import type { ValueType } from "../checking";
import { useEditor } from "../context";
import type { DataProps } from "../settings/DataSetting";
import { useSetting } from "../settings/setting";
import classes from "../settings/settings.module.css";
import { ToolSetting } from "../settings/ToolSetting";
import { typeAt } from "../values/offers";
import { ValueSelect } from "../values/ValueSelect";
import { cellOf, cellText, cellType, cellWords, choicesOf, columnTitle, isPlain, readCell, resultType } from "./cells";

const NEW_RULE: Rule = { when: [] };

function AddColumn({ spot, onAdd }: Pick<DataProps, "spot"> & { onAdd: (subject: string, operator: Verb) => void }) {
  const editor = useEditor();
  const [path, setPath] = useState<string>();
  const [chosen, setChosen] = useState<Verb>();
  const { type } = typeAt(editor, spot, path);
  const verbs = verbsFor(type);
  const verb = chosen && verbs.includes(chosen) ? chosen : (verbs[0] ?? "equals");
  return (
    <Group gap="xs" role="group" aria-label="New column">
      <Group flex="1 1 220px" maw={320}>
        <ValueSelect spot={spot} label="Value to look at" path={path} onPick={(offer) => setPath(offer.path)} />
      </Group>
      <Choose
        aria-label="Comparison"
        value={verb}
        choices={verbs.map((each) => [each, verbWords(each, type)])}
        onChange={setChosen}
      />
      <SecondaryButton disabled={!path} onClick={() => path && onAdd(slotFor(path), verb)}>
        Add a column
      </SecondaryButton>
    </Group>
  );
}

export default function RulesDialog({
  spot,
  schema,
  rules,
  onClose,
}: DataProps & { rules: Rule[]; onClose: () => void }) {
  const editor = useEditor();
  const { set } = useSetting<Rule[]>(spot);
  const [known, setKnown] = useState(() => columnsOf(rules));
  const [opened, setOpened] = useState<number>();
  const tests = columnsOf(rules, known);
  const types = [...tests.map((test) => cellType(editor, spot, test)), resultType(rules)];
  const problems = editor.problems.filter(
    (found) => found.spot.step === spot.step && startsWith(found.spot.keys, spot.keys),
  );
  const store = (next: Rule[]) => set(next.filter((rule) => !isEmptyRule(rule)));

  const enter = ({ row, column, cells }: Entered<number>) => {
    if (cells.some((line) => line.slice(types.length - column).some(Boolean)))
      return notifyRefusal("That has more columns than fit from here. Add the missing ones, and paste again.");
    const next = [...rules];
    cells.forEach((line, down) => {
      next[row + down] = line.slice(0, types.length - column).reduce(
        (rule, text, across) => {
          const test = tests[column + across];
          const value = readCell(text, types[column + across] ?? { type: "any" });
          if (!test) return withResult(rule, value);
          return withCell(rule, test, takesValue(test.operator) || value === "Yes" ? value : undefined);
        },
        next[row + down] ?? NEW_RULE,
      );
    });
    setKnown(tests);
    store(next);
  };
  const addColumn = (subject: string, operator: Verb) => {
    const repeat = tests.filter((test) => test.subject === subject && test.operator === operator).length;
    setKnown([...tests, { subject, operator, repeat }]);
  };
  const removeColumn = (test: TestColumn) => {
    setKnown(tests.filter((other) => other !== test && other.repeat === 0));
    store(rules.map((rule) => withCell(rule, test, undefined)));
  };

  const cells = (
    valueOf: (rule: Rule) => Json | undefined,
    keysOf: (rule: Rule) => Key[],
    type: ValueType,
    empty = "",
  ) => {
    const valueIn = (row: number) => valueOf(rules[row] ?? NEW_RULE);
    const hasProblem = (row: number) =>
      problems.some((found) => startsWith(found.spot.keys, [...spot.keys, row, ...keysOf(rules[row] ?? NEW_RULE)]));
    return {
      text: (row: number) => cellText(valueIn(row), type),
      show: (row: number) => cellWords(editor, spot, valueIn(row), type) || <Faint>{rules[row] && empty}</Faint>,
      isTyped: (row: number) => isPlain(valueIn(row)),
      mark: (row: number) => (hasProblem(row) ? ("wrong" as const) : undefined),
      choices: choicesOf(type),
    };
  };
  const columns = tests.map((test, index): GridColumn<number> => {
    const title = columnTitle(editor, spot, test);
    const type = types[index] ?? { type: "any" };
    return {
      key: String(index),
      title,
      header: (tabIndex) => (
        <Group gap={2} wrap="nowrap" justify="space-between">
          <Text span inherit truncate title={title}>
            {title}
          </Text>
          <IconButton tabIndex={tabIndex} aria-label={`Remove the column ${title}`} onClick={() => removeColumn(test)}>
            <X size={14} />
          </IconButton>
        </Group>
      ),
      ...cells(
        (rule) => cellOf(rule, test),
        (rule) => ["when", placeOf(rule, test)],
        type,
        "Any",
      ),
    };
  });
  const result = {
    key: "result",
    title: "Result",
    ...cells(
      (rule) => rule.result,
      () => ["result"],
      resultType(rules),
    ),
  };

  const rule = opened === undefined ? undefined : rules[opened];
  const name = `Rule ${(opened ?? 0) + 1}`;
  const swapWith = (other: number) => {
    if (rule && opened !== undefined) set(rules.with(opened, rules[other] as Rule).with(other, rule));
    setOpened(other);
  };
  const open = (row: number) => {
    if (!rules[row]) set([...rules, NEW_RULE]);
    setOpened(row);
  };
  return (
    <Dialog title="Rules" size={1000} onClose={onClose} closeOnClickOutside={false} data-flow-form>
      <Note>
        Each row is a rule, and the first whose cells all hold gives the result. Type, or paste from a spreadsheet. Open
        a rule to move it, or to use a value of the flow in it.
      </Note>
      <AddColumn spot={spot} onAdd={addColumn} />
      <Grid
        label="Rules"
        columns={[...columns, result]}
        rows={[...rules.keys(), rules.length]}
        rowKey={String}
        openLabel={(row) => (rules[row] ? `Open rule ${row + 1}` : "Add a rule")}
        onOpen={open}
        onEnter={enter}
      />
      {rules.length > 0 &&
        [...new Set(problems.map(({ message }) => message))].map((message) => (
          <Input.Error key={message}>{message}</Input.Error>
        ))}
      {rule && opened !== undefined && (
        <div className={classes.card} role="group" aria-label={name}>
          <Group gap={0} wrap="nowrap">
            <Subheading flex={1}>{name}</Subheading>
            <MoveButtons
              up={`Move ${name} up`}
              down={`Move ${name} down`}
              index={opened}
              count={rules.length}
              onSwap={swapWith}
            />
            <RowButton
              icon={Trash2}
              label={`Remove ${name}`}
              onClick={() => {
                set(rules.toSpliced(opened, 1));
                setOpened(undefined);
              }}
            />
            <RowButton label={`Close ${name}`} onClick={() => setOpened(undefined)} />
          </Group>
          <ToolSetting key={opened} spot={inside(spot, opened)} label={name} schema={schema?.items} isEntry />
        </div>
      )}
      <Button ml="auto" onClick={onClose}>
        Done
      </Button>
    </Dialog>
  );
}
