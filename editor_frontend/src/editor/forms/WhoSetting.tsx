// Whom a checkpoint asks, at first or after an escalation.
import { Checkbox, Group, MultiSelect } from "@mantine/core";
import { useDirectory } from "../../api/people";
import { type Assignees, type Spot, type Step, inside } from "../../flow/model";
import { normalPath } from "../../flow/paths";
import { isTask } from "../../flow/questions";
import { AddButton, RowButton } from "../../ui/buttons";
import { nameOf } from "../../ui/names";
import { Caption } from "../../ui/text";
import { useEditor } from "../context";
import { Frame, Row } from "../settings/Frame";
import { marking, useSetting } from "../settings/setting";
import { ValuePicker } from "../values/ValuePicker";
import { ValueSelect } from "../values/ValueSelect";

const REQUESTER = "$run.startedBy.name";
const MANAGER = "$run.startedBy.manager";

/** Nobody chooses these two on a form, so it is safe to ask them whatever their role. */
const isKnown = (path: string | undefined) =>
  [REQUESTER, "$run.startedBy.email", MANAGER].includes(normalPath(path ?? ""));

const items = (tag: string, names: string[], labelOf = (name: string) => name) =>
  [...new Set(names)].map((name) => ({ value: tag + name, label: labelOf(name) }));
const tagged = (tag: string, picked: string[]) =>
  picked.filter((item) => item.startsWith(tag)).map((item) => item.slice(1));

interface Props {
  step: Step;
  spot: Spot;
  label: string;
  placeholder: string;
  isOptional?: boolean;
}

export function WhoSetting({ step, spot, label, placeholder, isOptional }: Props) {
  const { apply } = useEditor();
  const directory = useDirectory().data;
  const { value = {}, set, error } = useSetting<Assignees>(spot);
  const { users = [], groups = [], within = [], from, guest, anyRole = false } = value;
  const changed = (changes: Assignees) => {
    const parts = Object.entries({ ...value, ...changes }).filter(([, part]) => part === true || (part && part.length));
    return parts.length || !isOptional ? Object.fromEntries(parts) : undefined;
  };
  const change = (changes: Assignees) => set(changed(changes));
  const withFrom = (path: string | undefined): Assignees => ({
    from: path,
    within: path ? within : undefined,
    anyRole: isKnown(path) || (anyRole && (isTask(step) || !isKnown(from))),
  });
  const isListed = users.length + groups.length > 0;
  const askRequester = () => {
    // If the requester alone is asked, keeping them out would fail every run.
    if (!isOptional || isListed || guest) return change(withFrom(REQUESTER));
    const values = { assignees: changed(withFrom(REQUESTER)), excludeStarter: undefined, sendBack: undefined };
    apply([{ type: "set", spot: { step: step.name, keys: [] }, values }]);
  };
  const picker = (key: "from" | "guest") => ({
    spot: inside(spot, key),
    accepts: ["person" as const, "text" as const],
    onPick: ({ path }: { path: string }) => change(key === "from" ? withFrom(path) : { guest: path }),
  });
  return (
    <Frame spot={spot} label={label} error={error}>
      <MultiSelect
        aria-label={label}
        placeholder={isListed ? undefined : from || guest ? "Add people or groups" : placeholder}
        searchable
        hidePickedOptions
        selectFirstOptionOnChange
        limit={50}
        data={[
          { group: "Groups", items: items("g", [...(directory?.groups ?? []), ...groups]) },
          { group: "People", items: items("u", [...(directory?.people ?? []), ...users], nameOf) },
        ]}
        value={[...items("g", groups), ...items("u", users)].map((item) => item.value)}
        onChange={(picked) => change({ groups: tagged("g", picked), users: tagged("u", picked) })}
      />
      {from !== undefined && (
        <>
          <Row>
            <ValueSelect {...picker("from")} label={`${label}, by value`} path={from} />
            <RowButton label="Remove this person" onClick={() => change(withFrom(undefined))} />
          </Row>
          <MultiSelect
            {...marking(inside(spot, "within"))}
            label="Only if they are in"
            description={!isKnown(from) && "Otherwise whoever fills in that value chooses who answers."}
            placeholder={within.length ? undefined : "Any group, or none"}
            searchable
            limit={50}
            data={[...new Set([...(directory?.groups ?? []), ...within])]}
            value={within}
            onChange={(picked) => change({ within: picked })}
          />
        </>
      )}
      {(isListed || from !== undefined) && (
        <Checkbox
          {...marking(inside(spot, "anyRole"))}
          label="They need not be reviewers"
          checked={anyRole}
          onChange={() => change({ anyRole: !anyRole })}
        />
      )}
      {guest !== undefined && (
        <>
          <Row>
            <ValueSelect {...picker("guest")} label={`${label}, the guest’s email address`} path={guest} />
            <RowButton label="Remove this guest" onClick={() => change({ guest: undefined })} />
          </Row>
          <Caption>
            A guest at this address is mailed a link. They see this card’s question, facts and form, and nothing else.
          </Caption>
        </>
      )}
      <Group gap={4}>
        {from === undefined && (
          <>
            <AddButton onClick={askRequester}>The requester</AddButton>
            <AddButton onClick={() => change(withFrom(MANAGER))}>Their manager</AddButton>
            <ValuePicker
              {...picker("from")}
              target={(toggle) => <AddButton onClick={toggle}>Someone named in a value</AddButton>}
            />
          </>
        )}
        {guest === undefined && (
          <ValuePicker
            {...picker("guest")}
            target={(toggle) => <AddButton onClick={toggle}>A guest, by email</AddButton>}
          />
        )}
      </Group>
    </Frame>
  );
}
