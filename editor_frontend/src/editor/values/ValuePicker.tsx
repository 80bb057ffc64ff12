import { Badge, Combobox, Group, ScrollArea, useCombobox } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactElement, type Ref, useImperativeHandle } from "react";
import { TYPE_WORDS } from "../../flow/fieldKinds";
import type { Spot } from "../../flow/model";
import { Caption } from "../../ui/text";
import type { ValueType } from "../checking";
import { useEditor } from "../context";
import { type Columns, type Offer, columnOffers, exampleOf, namedParts, offersAt } from "./offers";
import { SelectFirst } from "./SelectFirst";
import classes from "./values.module.css";

export interface PickerProps {
  spot: Spot;
  accepts?: ValueType["type"][];
  /** Offers the columns of a list in place of the values in reach. */
  columns?: Columns;
  onPick: (offer: Offer) => void;
}

const MOST_IN_GROUP = 60;

function Offers({ spot, accepts, columns, search, onPick }: PickerProps & { search: string }) {
  const editor = useEditor();
  const all = columns ? columnOffers(editor, spot, columns) : offersAt(editor, spot);
  const words = search.trim().toLowerCase();
  const matching = all.filter(
    ({ label, type, isRare }) =>
      (words ? label.toLowerCase().includes(words) : !isRare) &&
      (!accepts || type.type === "any" || accepts.includes(type.type)),
  );
  const offers = [...matching, ...namedParts(editor, spot, all, search, columns?.list)];
  const noun = columns ? "column" : "value";
  if (offers.length === 0)
    return (
      <Combobox.Empty>
        {words ? `No such ${noun} is known here` : `No ${noun} of the right kind is known here yet`}
      </Combobox.Empty>
    );
  return [...new Set(offers.map((offer) => offer.group))].map((group) => (
    <Combobox.Group key={group} label={group}>
      {offers
        .filter((offer) => offer.group === group)
        .slice(0, MOST_IN_GROUP)
        .map((offer) => {
          const example = exampleOf(editor, spot, offer.path, offer.type);
          const about = [offer.isUnsure && "Not always set", example && `For example ${example}`]
            .filter(Boolean)
            .join(" · ");
          return (
            <Combobox.Option
              key={offer.path}
              value={offer.path}
              className={classes.option}
              onClick={() => onPick(offer)}
            >
              <Group justify="space-between" wrap="nowrap" gap="xs">
                <div style={{ minWidth: 0 }}>
                  <div>{offer.label}</div>
                  <Caption truncate>{about}</Caption>
                </div>
                <Badge variant="default" size="sm" fw={500} flex="none">
                  {TYPE_WORDS[offer.type.currency ? "money" : offer.type.type]}
                </Badge>
              </Group>
            </Combobox.Option>
          );
        })}
    </Combobox.Group>
  ));
}

interface Props extends PickerProps {
  isSelect?: boolean;
  target: (toggle: () => void) => ReactElement;
  /** It was closed by a key, with nothing picked. */
  onLeave?: (typed: string) => void;
  /** Gets the function that opens it. */
  ref?: Ref<() => void>;
}

/** Lists the values in reach, under the button that `target` draws. */
export function ValuePicker({ target, isSelect, onPick, onLeave, ref, ...props }: Props) {
  const { reach } = useEditor();
  const [search, setSearch] = useInputState("");
  const combobox = useCombobox({ onDropdownClose: () => setSearch("") });
  useImperativeHandle(ref, () => combobox.openDropdown);
  const close = () => {
    combobox.targetRef.current?.focus();
    combobox.closeDropdown();
  };
  return (
    <Combobox store={combobox} width={340} position="bottom-end" shadow="md" keepMounted={false}>
      <Combobox.Target targetType="button" withKeyboardNavigation={false} withExpandedAttribute={isSelect}>
        {target(() => combobox.toggleDropdown())}
      </Combobox.Target>
      <Combobox.Dropdown>
        <Combobox.Search
          ref={(input) => input?.focus({ preventScroll: true })}
          aria-label="Find a value"
          placeholder="Find a value"
          value={search}
          onChange={setSearch}
          // On the way down, since the dropdown closes on Escape before the key would come back up.
          onKeyDownCapture={(event) => {
            const isSpace = event.key === " " && !search;
            if (event.key !== "Escape" && event.key !== "Tab" && !isSpace) return;
            event.preventDefault();
            close();
            onLeave?.(isSpace ? " " : search);
          }}
        />
        <ScrollArea.Autosize mah={300} type="auto" scrollbars="y">
          <Combobox.Options aria-label="Values" w={330} pr={6}>
            <Offers
              {...props}
              search={search}
              onPick={(offer) => {
                close();
                onPick(offer);
              }}
            />
          </Combobox.Options>
          <SelectFirst store={combobox} listed={`${search} ${String(reach?.values.length)}`} />
        </ScrollArea.Autosize>
      </Combobox.Dropdown>
    </Combobox>
  );
}
