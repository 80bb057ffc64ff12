import { Table } from "@mantine/core";
import { Grid3x3 } from "lucide-react";
import { Suspense, lazy, useState } from "react";
import { areRules, columnsOf, isEmptyRule } from "../../flow/decisions";
import { SecondaryButton } from "../../ui/buttons";
import { useEditor } from "../context";
import { type DataProps, DataSetting } from "../settings/DataSetting";
import { Frame } from "../settings/Frame";
import { useSetting } from "../settings/setting";
import { cellOf, cellType, cellWords, columnTitle, resultType } from "./cells";

const RulesDialog = lazy(() => import("./RulesDialog"));

/** The rules of a decision table. The panel is too narrow to type in, so it shows them and opens the grid. */
export function RulesSetting(props: DataProps) {
  const { spot, label, description } = props;
  const editor = useEditor();
  const { value: rules = [], error } = useSetting<unknown>(spot);
  const [isOpen, setOpen] = useState(false);
  if (!areRules(rules)) return <DataSetting {...props} />;
  const columns = columnsOf(rules);
  const head = [...columns.map((column) => columnTitle(editor, spot, column)), "Result"];
  const body = rules.map((rule) => [
    ...columns.map((column) => cellWords(editor, spot, cellOf(rule, column), cellType(editor, spot, column))),
    cellWords(editor, spot, rule.result, resultType(rules)),
  ]);
  return (
    <Frame {...{ spot, label, description, error }}>
      {!rules.every(isEmptyRule) && (
        <div className="value-table" role="group" aria-label={label} tabIndex={0}>
          <Table withTableBorder fz="xs" verticalSpacing={4} data={{ head, body }} />
        </div>
      )}
      <SecondaryButton leftSection={<Grid3x3 size={16} />} onClick={() => setOpen(true)}>
        Edit the rules
      </SecondaryButton>
      <Suspense>{isOpen && <RulesDialog {...props} rules={rules} onClose={() => setOpen(false)} />}</Suspense>
    </Frame>
  );
}
