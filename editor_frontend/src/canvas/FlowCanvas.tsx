import { useCallback, useMemo } from "react";
import { shownAs } from "../flow/questions";
import { readFlow } from "../flow/reading";
import { Canvas } from "./Canvas";
import { type Dressing, START } from "./scene";

export type { StepMark } from "./scene";

interface Props extends Pick<Dressing, "marks" | "route"> {
  definition: unknown;
  selected?: string | null;
  onSelect?: (step: string | null) => void;
}

const LIVE = ["current", "waiting", "failed"];

/** A flow to look at: a run, a test or a comparison. It fills its parent. */
export function FlowCanvas({ definition, marks, route, selected, onSelect }: Props) {
  const flow = useMemo(() => readFlow(definition), [definition]);
  const chosen = useMemo(() => (selected == null ? [] : [shownAs(flow, selected)]), [flow, selected]);
  const live = Object.entries(marks ?? {}).findLast(([, mark]) => LIVE.includes(mark.state ?? ""))?.[0];
  const onPick = useCallback((name: string) => onSelect?.(name === START ? null : name), [onSelect]);
  return (
    <Canvas
      flow={flow}
      marks={marks}
      route={route}
      selected={chosen}
      focus={chosen[0] ?? live}
      onPick={onPick}
      onClear={() => onSelect?.(null)}
    />
  );
}
