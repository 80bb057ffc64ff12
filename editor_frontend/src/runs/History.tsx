import { Switch, Text, UnstyledButton } from "@mantine/core";
import { use, useMemo, useState } from "react";
import type { RunEvent } from "../api/schema";
import type { Flow } from "../flow/model";
import { findStep } from "../flow/places";
import { showTime } from "../flow/format";
import { Section } from "../ui/Page";
import { Faint } from "../ui/text";
import { useFirst } from "../ui/useFirst";
import { TimeZone } from "../ui/ValueView";
import classes from "./Inspector.module.css";
import { isHidden } from "./outline";
import { eventInWords } from "./wording";

interface Props {
  events: RunEvent[];
  position: number;
  flowAt: (event: RunEvent) => Flow | undefined;
  describe: (event: RunEvent) => string | null;
  placeOf: (event: RunEvent) => string;
  onPick: (event: RunEvent) => void;
}

const ROUTINE = ["step-started", "step-completed", "step-skipped"];
const isRoutine = (event: RunEvent) => ROUTINE.includes(event.type) && event.question == null && !event.byDefault;
// Past this many events, routine steps would bury what people did.
const LONG_HISTORY = 40;

/** An answer and an ending have events of their own, which say more. */
function hasOwnEvent(flow: Flow | undefined, { type, step, frame }: RunEvent): boolean {
  const kind = flow && findStep(flow, step ?? undefined)?.kind;
  return isHidden(flow, step) || (type === "step-completed" && (kind === "checkpoint" || (kind === "done" && !frame)));
}

/** Who did what and when, newest first. */
export function History({ events, position, flowAt, describe, placeOf, onPick }: Props) {
  const [chosen, setEveryStep] = useState<boolean>();
  const timeZone = use(TimeZone);
  const everyStep = chosen ?? events.length <= LONG_HISTORY;
  const listed = useMemo(
    () =>
      events
        .filter(
          (event) =>
            (everyStep || !isRoutine(event)) &&
            (event.type === "late-result" || eventInWords(event, () => "") !== null),
        )
        .reverse(),
    [events, everyStep],
  );
  const [shown, more] = useFirst(listed, 50);
  return (
    <Section
      title="History"
      aside={
        <Switch
          size="xs"
          label="Every step"
          checked={everyStep}
          onChange={(event) => setEveryStep(event.currentTarget.checked)}
        />
      }
    >
      <ol className="plain-list">
        {shown.map((event) => {
          const words = describe(event);
          if (!words || (isRoutine(event) && hasOwnEvent(flowAt(event), event))) return null;
          const place = placeOf(event);
          return (
            <li key={event.seq}>
              <UnstyledButton
                className={classes.row}
                data-later={event.seq > position || undefined}
                onClick={() => onPick(event)}
              >
                <Text span inherit miw={0} fw={event.by ? 600 : undefined}>
                  {place && <Faint>{place}: </Faint>}
                  {words}
                </Text>
                <time dateTime={event.at}>{showTime(event.at, timeZone)}</time>
              </UnstyledButton>
            </li>
          );
        })}
      </ol>
      {more}
    </Section>
  );
}
