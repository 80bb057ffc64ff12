import { CircleAlert, TriangleAlert } from "lucide-react";
import { memo, useContext } from "react";
import { same } from "../flow/tree";
import { plural } from "../flow/format";
import { dragSource, dropTarget } from "./dragging";
import { GesturesContext } from "./gestures";
import { KindIcon } from "./KindIcon";
import { START, STATE_WORDS, type StepData } from "./scene";
import classes from "./StepNode.module.css";

export const StepNode = memo(function StepNode({ data }: { data: StepData }) {
  const gestures = useContext(GesturesContext);
  const { name, kind, title, summary, state, problemCount } = data;
  const { editing, dragged } = gestures ?? {};
  const link = dragged && "link" in dragged && editing?.canLink(dragged.link, name) ? dragged.link : undefined;
  const badge = [state && STATE_WORDS[state], data.badge].filter(Boolean).join(" · ");
  const problems = problemCount && plural(problemCount.count, "problem");
  const Alert = problemCount?.severity === "error" ? CircleAlert : TriangleAlert;
  return (
    <div
      className={classes.step}
      data-kind={kind}
      data-container={data.isContainer || undefined}
      data-state={state}
      data-selected={data.isSelected || undefined}
      data-problem={problemCount?.severity}
    >
      <div className={classes.face}>
        <KindIcon kind={kind} size={kind === "done" ? 24 : 36} />
        <div className={classes.words}>
          <button
            type="button"
            className={classes.opener}
            data-step={name}
            aria-description={[data.kindTitle, summary, badge, problems].filter(Boolean).join(". ")}
            aria-pressed={data.isSelected}
            title={`${title}\n${summary}`}
            onClick={(event) => gestures?.onPick(name, event.shiftKey || event.ctrlKey || event.metaKey)}
            {...(name === START ? {} : dragSource(gestures, { step: name }))}
            {...dropTarget(gestures, link && (() => editing?.onLink(link, name)))}
          >
            <span className={classes.title}>{title}</span>
          </button>
          {kind !== "done" && (
            <span className={classes.summary} aria-hidden>
              {summary}
            </span>
          )}
        </div>
        {problemCount && <Alert className={classes.problemCount} size={18} aria-hidden />}
      </div>
      {badge && <span className={classes.badge}>{badge}</span>}
    </div>
  );
}, same);
