import { Alert, Badge, CloseButton, NativeSelect, Text, UnstyledButton } from "@mantine/core";
import { ChevronRight } from "lucide-react";
import { use, useState, type ReactNode } from "react";
import { isNumber, isObject, type Json } from "../api/json";
import type { Tool } from "../api/schema";
import { useTool } from "../tools/queries";
import { STATE_WORDS } from "../canvas/scene";
import type { Field, Flow } from "../flow/model";
import { findStep } from "../flow/places";
import { schemaShape } from "../flow/schemas";
import { answerInWords } from "../inbox/cards";
import { humanize, showCost, showDuration, showTime } from "../flow/format";
import { Section } from "../ui/Page";
import { Note } from "../ui/text";
import { useFirst } from "../ui/useFirst";
import { ByModel, Facts, TimeZone, ValueView } from "../ui/ValueView";
import type { Shape } from "../flow/shape";
import { nameOf } from "../ui/names";
import { CallOutcomes } from "./CallOutcomes";
import { callsOf, isNotable, type CallIndex } from "./calls";
import { chainOf, type Frame, type Visit } from "./fold";
import classes from "./Inspector.module.css";
import { stateOf } from "./marks";
import { shapeOf, stepLabel } from "./outline";
import { isUnanswered } from "./unanswered";

interface Props {
  flow: Flow;
  step: string;
  visits: Visit[];
  calls: CallIndex;
  placeOf: (frame: Frame) => string;
  onOpen: (frame: Frame) => void;
  onClose: () => void;
}

// A step inside a long list has too many visits for one menu.
const NEAR_VISITS = 100;

export function StepDetails({ flow, step, visits, calls, placeOf, onOpen, onClose }: Props) {
  const statusOf = (visit: Visit) => STATE_WORDS[stateOf([visit], calls)];
  const [chosen, choose] = useState<number>();
  const index = Math.min(chosen ?? Infinity, visits.length - 1);
  const visit = visits[index];
  const tool = useTool(findStep(flow, step)?.tool).data;
  const timeZone = use(TimeZone);
  const isNear = (at: number) => at === 0 || at === visits.length - 1 || Math.abs(at - index) <= NEAR_VISITS;
  const near = [...visits.entries()].filter(([at, other]) => isNear(at) || other.status === "failed");
  const choices = near.map(([at, other]) => ({
    value: String(at),
    label: [`${at + 1} of ${visits.length}`, ...chainOf(other.frame).slice(1).map(placeOf), statusOf(other)].join(
      " · ",
    ),
  }));
  return (
    <Section
      title={stepLabel(flow, step)}
      aside={<CloseButton aria-label="Close the step" onClick={onClose} />}
      gap="xs"
    >
      {visits.length > 1 && (
        <NativeSelect
          aria-label="Visit"
          data={choices}
          value={index}
          onChange={(event) => choose(Number(event.currentTarget.value))}
        />
      )}
      {visit ? (
        <>
          {visit.events.map((event) => {
            const { seq, type, message, error, attempt } = event;
            const isCallLost = !!calls.get(seq) && calls.get(seq)?.outcome !== "failed";
            const failure =
              error && !isUnanswered(event) && !isCallLost && `Attempt ${attempt ?? 1} failed. ${error.message}`;
            return (
              (type === "notice" || error) && (
                <Alert key={seq} role="note" p="xs" color={failure ? "red" : "yellow"}>
                  {failure || (error?.message ?? message)}
                </Alert>
              )
            );
          })}
          <CallOutcomes calls={callsOf(visit, calls).filter(isNotable)} />
          <Facts facts={[["Status", statusOf(visit)], ...factsOf(flow, visit, calls, tool, timeZone)]} />
          <InnerFrames frames={visit.inner} placeOf={placeOf} onOpen={onOpen} />
        </>
      ) : (
        <Note>The run has not been here.</Note>
      )}
    </Section>
  );
}

function factsOf(
  flow: Flow,
  visit: Visit,
  calls: CallIndex,
  tool?: Tool | null,
  timeZone?: string,
): [string, ReactNode][] {
  const { events, status, inner } = visit;
  const step = findStep(flow, visit.step);
  const latest = <Key extends keyof Visit["events"][number]>(key: Key) =>
    events.findLast((event) => event[key] != null)?.[key];
  const value = (json: Json | undefined, shape?: Shape, isByModel = false) =>
    json != null && (
      <ByModel value={isByModel}>
        <ValueView value={json} field={shape} />
      </ByModel>
    );
  const [first, last] = [events[0], events.at(-1)];
  const took = first && last && status !== "open" ? Date.parse(last.at) - Date.parse(first.at) : 0;
  const cost = events.reduce((sum, event) => sum + Number(event.costMinorUnits ?? 0), 0);
  const [until, next, attempts] = [latest("until"), latest("next"), latest("attempt") ?? 1];
  const enteredBy = last && calls.get(last.seq)?.enteredBy;
  const answers = events.filter((event) => event.type === "card-answered");
  const facts: [string, ReactNode][] = [
    ["Question", value(latest("question"))],
    ["Asked", value(latest("prompt"))],
    ["Sent", value(latest("input"), schemaShape(tool?.inputSchema))],
    ["Signal", latest("signal")],
    ["Waits until", until && showTime(until, timeZone)],
    ...answers.map(({ by, onBehalfOf, value, comment }): [string, ReactNode] => [
      onBehalfOf ? `${nameOf(by)}, for ${nameOf(onBehalfOf)}` : nameOf(by ?? "Someone"),
      `${answerInWords(value)}${comment ? `: ${comment}` : ""}`,
    ]),
    [
      latest("byDefault") ? "Default answer" : enteredBy ? `Result, entered by ${nameOf(enteredBy)}` : "Result",
      !inner.length &&
        value(
          latest("result"),
          tool
            ? schemaShape(tool.outputSchema)
            : shapeOf({ fields: step?.kind === "agent" ? (step.output as Field[] | undefined) : step?.fields }),
          step?.kind === "agent" || step?.kind === "team",
        ),
    ],
    ["Went on to", next && step?.kind === "branch" && stepLabel(flow, next)],
    ["Attempts", attempts > 1 && attempts],
    ["Began", first && showTime(first.at, timeZone)],
    ["Took", took > 0 && showDuration(took)],
    ["Cost", cost > 0 && showCost(cost)],
  ];
  return facts.filter(([, shown]) => Boolean(shown));
}

/** A few words by which to tell one item from the next. */
function preview(value: Json | undefined): string {
  if (typeof value === "string" || isNumber(value)) return String(value).slice(0, 60);
  return isObject(value) ? Object.values(value).slice(0, 2).map(preview).filter(Boolean).join(", ") : "";
}

function InnerFrames({ frames, placeOf, onOpen }: { frames: Frame[] } & Pick<Props, "placeOf" | "onOpen">) {
  const failedFirst = frames.toSorted(
    (a, b) => Number(b.closing?.status === "failed") - Number(a.closing?.status === "failed"),
  );
  const [shown, more] = useFirst(failedFirst, 10);
  if (!frames.length) return null;
  return (
    <div>
      {shown.map((frame) => {
        const { status, outcome } = frame.closing ?? {};
        return (
          <UnstyledButton
            key={frame.id}
            className={classes.row}
            style={{ alignItems: "center" }}
            onClick={() => onOpen(frame)}
          >
            <Text span inherit flex={1} truncate>
              <b>{placeOf(frame)}</b>{" "}
              <Text span inherit c="dimmed" ml={6}>
                {frame.opening?.kind === "item" && preview(frame.opening.values)}
              </Text>
            </Text>
            <Badge color={status === "failed" ? "red" : status ? "gray" : "blue"}>
              {humanize(outcome ?? status ?? "Under way")}
            </Badge>
            <ChevronRight size={14} />
          </UnstyledButton>
        );
      })}
      {more}
    </div>
  );
}
