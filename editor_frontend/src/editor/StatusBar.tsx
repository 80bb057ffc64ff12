import { Button, Text, UnstyledButton } from "@mantine/core";
import { ChevronDown, ChevronUp, CircleAlert, CircleCheck, ShieldCheck, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { distinctTitle } from "../flow/labels";
import { findStep } from "../flow/places";
import { limitIsAutomatic } from "../flow/stepLimit";
import { plural, showDuration, showList } from "../flow/format";
import { SmallButton } from "../ui/buttons";
import { Dialog } from "../ui/FormDialog";
import { useFirst } from "../ui/useFirst";
import type { Bounds } from "./checking";
import { useEditor } from "./context";
import { Safeguards } from "./Safeguards";
import classes from "./StatusBar.module.css";
import { nodeOf } from "./useNavigation";

function worstCaseWords({ steps, humanAnswers, modelCalls, waitingMs }: Bounds): string {
  if (steps === null) return "Can go round more than once, up to its step limit";
  if (steps === 0) return "";
  const parts = [
    plural(steps, "step"),
    humanAnswers && plural(humanAnswers, "person’s answer", "answers from people"),
    modelCalls && plural(modelCalls, "AI call"),
    waitingMs && `${showDuration(waitingMs)} of waiting`,
  ];
  return `At most ${showList(parts.filter((part) => typeof part === "string"))}`;
}

function ProblemList() {
  const { flow, problems, goTo, walkBreach } = useEditor();
  const [first, more] = useFirst(problems, 50);
  return (
    <section className={classes.problems} aria-label="Problems">
      <ul className="plain-list">
        {first.map(({ spot, severity, message, breach }, index) => {
          const node = nodeOf(flow, spot);
          const step = findStep(flow, node);
          const title = step ? distinctTitle(flow, step) : node === undefined ? "Settings" : "Start";
          const Icon = severity === "error" ? CircleAlert : TriangleAlert;
          return (
            <li key={index}>
              <UnstyledButton className={classes.problem} data-severity={severity} onClick={() => goTo(spot)}>
                <Icon size={16} role="img" aria-label={severity === "error" ? "Must be fixed" : "Worth a look"} />
                <span>
                  {!message.includes(`“${title}”`) && <b>{title}</b>} {message}
                </span>
              </UnstyledButton>
              {breach && (
                <SmallButton ml={36} mb={6} onClick={() => walkBreach(breach)}>
                  Walk this route in Test
                </SmallButton>
              )}
            </li>
          );
        })}
      </ul>
      {more}
    </section>
  );
}

interface Props {
  /** Why the flow could not be checked. */
  error: Error | undefined;
  isCurrent: boolean;
  hint: string | undefined;
  isOpen: boolean;
  setOpen: (isOpen: boolean) => void;
  /** Whether the panel beneath is folded away, on a narrow screen. */
  isFolded: boolean;
  setFolded: (isFolded: boolean) => void;
}

export function StatusBar({ error, isCurrent, hint, isOpen, setOpen, isFolded, setFolded }: Props) {
  const { flow, problems, bounds, goTo } = useEditor();
  const [showsSafeguards, setShowsSafeguards] = useState(false);

  const hasErrors = problems.some((problem) => problem.severity === "error");
  const [Icon, color] = hasErrors
    ? [CircleAlert, "red"]
    : problems.length
      ? [TriangleAlert, "yellow"]
      : [CircleCheck, "green"];
  const limit = Number(flow.budget?.maxSteps);
  const isTight = !limitIsAutomatic(flow) && limit < (bounds?.steps ?? 0);
  return (
    <>
      {isOpen && problems.length > 0 && <ProblemList />}
      <div className={classes.status} aria-busy={!isCurrent && !error}>
        {(problems.length > 0 || bounds) && (
          <Button
            variant={problems.length ? "light" : "subtle"}
            color={color}
            size="compact-sm"
            leftSection={<Icon size={15} />}
            aria-expanded={isOpen && problems.length > 0}
            onClick={() => setOpen(!isOpen)}
          >
            <span aria-live="polite">{problems.length ? plural(problems.length, "problem") : "No problems"}</span>
          </Button>
        )}
        <Button
          variant="subtle"
          size="compact-sm"
          leftSection={<ShieldCheck size={15} />}
          onClick={() => setShowsSafeguards(true)}
        >
          Safeguards
        </Button>
        {showsSafeguards && (
          <Dialog title="Safeguards" size="lg" onClose={() => setShowsSafeguards(false)}>
            <Safeguards />
          </Dialog>
        )}
        {isTight && (
          <Button
            variant="light"
            color="yellow"
            size="compact-sm"
            onClick={() => goTo({ step: null, keys: ["budget", "maxSteps"] })}
          >
            A run may be stopped at {plural(limit, "step")}
          </Button>
        )}
        <UnstyledButton className={classes.fold} onClick={() => setFolded(!isFolded)}>
          {isFolded ? "Show the panel" : "Hide the panel"}
          {isFolded ? <ChevronUp size={16} /> : <ChevronDown size={16} />}
        </UnstyledButton>
        <Text size="xs" fw={500} aria-live="polite">
          {hint}
        </Text>
        <Text
          size="xs"
          c={error ? "red" : "dimmed"}
          ml="auto"
          className={error || isFolded ? undefined : classes.spare}
        >
          {error ? `Not checked. ${error.message}` : bounds && worstCaseWords(bounds)}
        </Text>
      </div>
    </>
  );
}
