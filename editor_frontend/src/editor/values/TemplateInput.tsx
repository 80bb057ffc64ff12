import { standardKeymap } from "@codemirror/commands";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder as placeholderText } from "@codemirror/view";
import { ActionIcon, Box } from "@mantine/core";
import { AtSign } from "lucide-react";
import { useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Spot } from "../../flow/model";
import { replaceSlots, slotFor, slotsOf } from "../../flow/templates";
import { styleNonce } from "../../ui/styleNonce";
import { Caption } from "../../ui/text";
import { useEditor } from "../context";
import { chipLabels, chips } from "./chips";
import { exampleOf, labelAt, madeUpExample, typeAt } from "./offers";
import { ValuePicker } from "./ValuePicker";
import classes from "./values.module.css";

interface Props {
  spot: Spot;
  label: string;
  value: string;
  onChange: (text: string) => void;
  placeholder?: string;
  isTall?: boolean;
}

const fromOutside = Annotation.define<boolean>();

/** Text in which values stand as chips, with a preview of how it will read. */
export function TemplateInput({ spot, label, value, onChange, placeholder = "", isTall }: Props) {
  const editor = useEditor();
  const { readOnly } = editor;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [settings] = useState(() => new Compartment());
  const changed = useEffectEvent(onChange);
  const openPicker = useRef<() => void>(null);
  // The picker was opened by a typed @, which a value replaces and other words follow.
  const afterSign = useRef(false);
  const insert = (text: string, replacing = 0) => {
    const box = view.current as EditorView;
    const { from, to } = box.state.selection.main;
    const start = from - replacing;
    box.dispatch({ changes: { from: start, to, insert: text }, selection: { anchor: start + text.length } });
    box.focus();
  };

  useLayoutEffect(() => {
    const extensions = [
      chips,
      settings.of([]),
      keymap.of(standardKeymap),
      // Left to itself the editor would turn "\r\n" into "\n", and so change a text that was only looked at.
      EditorState.lineSeparator.of("\n"),
      EditorView.lineWrapping,
      EditorView.cspNonce.of(styleNonce()),
      EditorView.inputHandler.of(({ state }, from, _, text) => {
        // Only at the start of a word, so that an email address can be typed.
        afterSign.current = text === "@" && !state.sliceDoc(Math.max(0, from - 1), from).trim();
        if (afterSign.current) openPicker.current?.();
        return false;
      }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged && !update.transactions.some((transaction) => transaction.annotation(fromOutside)))
          changed(update.state.doc.toString());
      }),
    ];
    const created = (view.current = new EditorView({ parent: host.current as HTMLElement, extensions }));
    return () => created.destroy();
  }, [settings]);

  useLayoutEffect(() => {
    const { state } = view.current as EditorView;
    if (state.doc.toString() === value) return;
    view.current?.dispatch({
      changes: { from: 0, to: state.doc.length, insert: value },
      selection: { anchor: value.length },
      annotations: fromOutside.of(true),
    });
  }, [value]);

  const labelOf = (path: string) => labelAt(editor, spot, path);
  const configure = useEffectEvent(() => {
    const effects = settings.reconfigure([
      chipLabels.of(labelOf),
      placeholderText(placeholder),
      EditorView.editable.of(!readOnly),
      EditorView.contentAttributes.of({ "aria-label": label, spellcheck: "true", tabindex: "0" }),
    ]);
    view.current?.dispatch({ effects });
  });
  // Each change of settings makes the box measure itself, so most edits of the flow must not cause one.
  const shownChips = JSON.stringify(slotsOf(value).map(({ path }) => [path, labelOf(path)]));
  useLayoutEffect(() => configure(), [shownChips, label, placeholder, readOnly]);

  const exampleFor = (path: string) => {
    const type = typeAt(editor, spot, path);
    return exampleOf(editor, spot, path, type) ?? madeUpExample(type);
  };
  const preview = replaceSlots(value, (path) => exampleFor(path) ?? `‹${labelOf(path)}›`);
  return (
    <Box flex={1} miw={0}>
      <div className={classes.template} data-tall={isTall || undefined}>
        <div ref={host} />
        <ValuePicker
          spot={spot}
          ref={openPicker}
          onPick={({ path }) => insert(slotFor(path), afterSign.current ? 1 : 0)}
          onLeave={(typed) => afterSign.current && insert(typed)}
          target={(toggle) => (
            <ActionIcon
              variant="light"
              m={3}
              aria-label={`Insert a value into ${label}`}
              title="Insert a value"
              onClick={() => {
                afterSign.current = false;
                toggle();
              }}
            >
              <AtSign size={16} />
            </ActionIcon>
          )}
        />
      </div>
      {slotsOf(value).some(({ path }) => exampleFor(path) !== undefined) && (
        <Caption mt={4} lineClamp={4}>
          Preview: {preview}
        </Caption>
      )}
    </Box>
  );
}
