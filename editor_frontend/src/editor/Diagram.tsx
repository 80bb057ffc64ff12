import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { Canvas } from "../canvas/Canvas";
import type { Editing } from "../canvas/gestures";
import { type Trail, type ProblemCount } from "../canvas/scene";
import { canLink } from "../flow/edits";
import { drawFlow } from "../flow/layout/drawing";
import { whyNotMove } from "../flow/moving";
import { notifyRefusal } from "../ui/notify";
import { Note } from "../ui/text";
import { breachTrail } from "./breach";
import { useEditor } from "./context";
import { DiagramTools } from "./DiagramTools";
import classes from "./editor.module.css";
import { onDiagramKey } from "./keyboard";
import { Outline } from "./Outline";
import type { Commands } from "./useCommands";
import { type Navigation, nodeOf } from "./useNavigation";

const NONE: string[] = [];

interface Props {
  navigation: Navigation;
  commands: Commands;
  /** Of the test that is open. */
  trail: Trail | null;
}

/** The flow being edited, as a diagram or as an outline. */
export function Diagram({ navigation, commands, trail }: Props) {
  const { flow, tools, readOnly, problems, apply, addAt } = useEditor();
  const [view, setView] = useState("Diagram");
  const problemCounts = useMemo(() => {
    const found = new Map<string, ProblemCount>();
    for (const { spot, severity } of problems) {
      const name = nodeOf(flow, spot);
      if (name === undefined) continue;
      const earlier = found.get(name);
      found.set(name, { severity: earlier?.severity ?? severity, count: (earlier?.count ?? 0) + 1 });
    }
    return Object.fromEntries(found);
  }, [flow, problems]);

  // Every node reads these, so they must not change with each edit.
  const latest = useRef(flow);
  useLayoutEffect(() => {
    latest.current = flow;
  });
  const editing = useMemo<Editing>(
    () => ({
      onAdd: addAt,
      canMove: (step, links) => !whyNotMove(latest.current, step, links),
      onMove(step, links) {
        const refusal = whyNotMove(latest.current, step, links);
        if (refusal) notifyRefusal(refusal);
        else apply([{ type: "move", step, links }]);
      },
      canLink: (link, target) => canLink(latest.current, link, target),
      onLink: (link, target) => apply([{ type: "link", link, target }]),
    }),
    [addAt, apply],
  );

  const breach = useMemo(() => breachTrail(problems, navigation.selected), [problems, navigation.selected]);
  const drawn = trail?.route ? trail : (breach ?? trail);
  const isEditing = navigation.panel === "step";
  return (
    <div
      className={classes.diagram}
      data-breach={drawn === breach || undefined}
      tabIndex={-1}
      onKeyDown={(event) => onDiagramKey(event, drawFlow(flow, tools), navigation, readOnly ? undefined : commands)}
    >
      <DiagramTools view={view} onView={setView} />
      {view === "Outline" ? (
        <Outline navigation={navigation} />
      ) : (
        <Canvas
          {...{ flow, problemCounts, ...drawn }}
          selected={isEditing ? navigation.selected : NONE}
          focus={isEditing ? navigation.selected.at(-1) : undefined}
          at={isEditing ? undefined : trail?.at}
          editing={readOnly ? undefined : editing}
          onPick={navigation.pick}
          onClear={navigation.narrow}
        />
      )}
      {view === "Diagram" && !readOnly && flow.steps?.length === 1 && flow.steps[0]?.kind === "done" && (
        <Note ta="center" className={classes.hint}>
          Add the fields that people fill in to start, then press + to say what happens next.
        </Note>
      )}
    </div>
  );
}
