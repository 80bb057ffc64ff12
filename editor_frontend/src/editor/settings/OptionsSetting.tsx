import { inside } from "../../flow/model";
import { uniqueName } from "../../flow/names";
import { useEditor } from "../context";
import { AddButton, RowButton } from "../../ui/buttons";
import { Frame, Row } from "./Frame";
import { type SettingProps, useSetting } from "./setting";
import { NameSetting } from "./simple";

/** `noun` is what one of them is called: "Answer", "Choice". */
export function OptionsSetting({ spot, noun }: Pick<SettingProps, "spot"> & { noun: string }) {
  const { goTo } = useEditor();
  const { value: options = [], set, ownError } = useSetting<string[]>(spot);
  const add = () => {
    set([...options, uniqueName(`${noun} ${options.length + 1}`, (name) => options.includes(name), " ")]);
    goTo(inside(spot, options.length));
  };
  return (
    <Frame spot={spot} error={ownError}>
      {options.map((option, index) => (
        <Row key={index}>
          <NameSetting flex={1} spot={inside(spot, index)} aria-label={`${noun} ${index + 1}`} />
          <RowButton
            label={`Remove ${option}`}
            disabled={options.length === 1}
            onClick={() => set(options.toSpliced(index, 1))}
          />
        </Row>
      ))}
      <AddButton onClick={add}>Add another {noun.toLowerCase()}</AddButton>
    </Frame>
  );
}
