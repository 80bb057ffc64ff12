import { useCallback, useMemo } from "react";
import { shownAs } from "../flow/questions";
import { readFlow } from "../flow/reading";
import { Canvas } from "./Canvas";
import { START, type Trail } from "./scene";

interface Props extends Trail {
  definition: unknown;
  selected?: string | null;
  /** The step to bring into view, unless one is selected. */
  focus?: string;
  onSelect?: (step: string | null) => void;
}

/** A flow to look at: a run or a comparison. It fills its parent. */
export function FlowCanvas({ definition, selected, focus, onSelect, ...trail }: Props) {
  const flow = useMemo(() => readFlow(definition), [definition]);
  const chosen = useMemo(() => (selected == null ? [] : [shownAs(flow, selected)]), [flow, selected]);
  const onPick = useCallback((name: string) => onSelect?.(name === START ? null : name), [onSelect]);
  return (
    <Canvas
      {...{ flow, onPick, ...trail }}
      selected={chosen}
      focus={selected ?? focus}
      onClear={() => onSelect?.(null)}
    />
  );
}
