// Shows each `{{path}}` of a plain string as one chip.
import { Facet, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { slotsOf } from "../../flow/templates";
import classes from "./values.module.css";

type Labeller = (path: string) => string;

export const chipLabels = Facet.define<Labeller, Labeller>({ combine: ([labeller]) => labeller ?? ((path) => path) });

class Chip extends WidgetType {
  constructor(readonly label: string) {
    super();
  }

  override eq(other: Chip): boolean {
    return other.label === this.label;
  }

  override ignoreEvent(): boolean {
    return false;
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement("span"), { className: classes.chip, textContent: this.label });
  }
}

const chipsIn = (text: string, labelOf: Labeller) =>
  Decoration.set(
    slotsOf(text).map(({ from, to, path }) => Decoration.replace({ widget: new Chip(labelOf(path)) }).range(from, to)),
  );

export const chips = StateField.define<DecorationSet>({
  create: (state) => chipsIn(state.doc.toString(), state.facet(chipLabels)),
  update: (_, { state }) => chipsIn(state.doc.toString(), state.facet(chipLabels)),
  provide: (field) => [
    EditorView.decorations.from(field),
    EditorView.atomicRanges.of((view) => view.state.field(field)),
  ],
});
