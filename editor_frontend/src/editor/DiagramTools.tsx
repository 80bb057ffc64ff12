import { SegmentedControl, Select } from "@mantine/core";
import { Search } from "lucide-react";
import { memo, useState } from "react";
import { distinctTitle, titleIn } from "../flow/labels";
import { everyStep } from "../flow/places";
import { shownAs } from "../flow/questions";
import { summaryOf } from "../flow/summaries";
import { same } from "../flow/tree";
import { useEditor } from "./context";
import classes from "./editor.module.css";
import { focusStep } from "./keyboard";

interface BoxProps {
  search: string;
  found: { value: string; label: string }[];
  onSearch: (search: string) => void;
  select: (steps: string[]) => void;
}

const SearchBox = memo(function SearchBox({ search, found, onSearch, select }: BoxProps) {
  return (
    <Select
      aria-label="Find a step"
      placeholder="Find a step"
      size="xs"
      w={170}
      leftSection={<Search size={14} />}
      rightSection={<></>}
      searchable
      selectFirstOptionOnChange
      comboboxProps={{ width: 260, position: "bottom-start" }}
      value={null}
      searchValue={search}
      onSearchChange={onSearch}
      filter={({ options }) => options}
      nothingFoundMessage={search.trim() && "No such step"}
      data={found}
      onChange={(name) => {
        if (name === null) return;
        select([name]);
        focusStep(name);
      }}
    />
  );
}, same);

function StepSearch() {
  const { flow, tools, select } = useEditor();
  const [search, setSearch] = useState("");
  const words = search.trim().toLowerCase();
  const steps = (words ? everyStep(flow) : []).filter(
    (step) =>
      shownAs(flow, step.name) === step.name &&
      `${titleIn(flow, step)} ${summaryOf(flow, step, tools)}`.toLowerCase().includes(words),
  );
  const found = steps.slice(0, 30).map((step) => ({ value: step.name, label: distinctTitle(flow, step) }));
  return <SearchBox {...{ search, found, select }} onSearch={setSearch} />;
}

export const DiagramTools = memo(function DiagramTools({
  view,
  onView,
}: {
  view: string;
  onView: (view: string) => void;
}) {
  return (
    <div className={classes.tools}>
      <SegmentedControl aria-label="View" size="xs" data={["Diagram", "Outline"]} value={view} onChange={onView} />
      <StepSearch />
    </div>
  );
});
