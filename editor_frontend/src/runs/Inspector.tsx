import { Box, Breadcrumbs, Paper, Stack } from "@mantine/core";
import { lazy, Suspense, use, useDeferredValue, useEffect, useMemo, useRef, useState } from "react";
import type { Run, RunEvent } from "../api/schema";
import { useToolsByName } from "../tools/queries";
import { FlowCanvas } from "../canvas/FlowCanvas";
import { Section } from "../ui/Page";
import { TextButton } from "../ui/buttons";
import { Failure, Loading } from "../ui/States";
import { Caption, Subheading } from "../ui/text";
import { TimeZone, ValueView } from "../ui/ValueView";
import { Budget } from "./Budget";
import { indexCalls, type Call } from "./calls";
import { chainOf, foldEvents, stateOf, visitsAround, type Frame } from "./fold";
import { History } from "./History";
import classes from "./Inspector.module.css";
import { trailOf } from "./marks";
import { stateShape, stepLabel } from "./outline";
import { Replay } from "./Replay";
import { StepDetails } from "./StepDetails";
import { neverAsked } from "./unanswered";
import { Undecided } from "./Undecided";
import { useDefinitions } from "./useDefinitions";
import { eventInWords, frameLabel } from "./wording";

const RunConversations = lazy(() => import("../conversations/RunConversations"));

/** All that an author or auditor sees of a run, as it is now or as it was after any event. */
export default function Inspector({ run, events, calls }: { run: Run; events: RunEvent[]; calls: Call[] }) {
  const [rewoundTo, rewind] = useState<number | null>(null);
  const [focus, setFocus] = useState<{ frame: number; step?: string | null }>({ frame: 0 });
  const side = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (focus.step != null) side.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, [focus]);
  const position = rewoundTo ?? events.length;
  const drawn = useDeferredValue(position);
  const whole = useMemo(() => foldEvents(events), [events]);
  const fold = useMemo(() => (drawn < events.length ? foldEvents(events, drawn) : whole), [events, drawn, whole]);
  const definitions = useDefinitions(run, whole);
  const tools = useToolsByName();

  const frame = fold.frames.get(focus.frame) ?? fold.top;
  const visits = useMemo(() => visitsAround(frame), [frame]);
  const allCalls = useMemo(() => indexCalls(calls), [calls]);
  const callsSoFar = useMemo(() => indexCalls(calls, drawn), [calls, drawn]);
  const trail = useMemo(() => trailOf(visits, callsSoFar), [visits, callsSoFar]);
  const version = definitions.of(frame);
  const placeOf = (inner: Frame) => frameLabel(inner, definitions.nameOf);
  const flowAt = (event: RunEvent) => definitions.of(whole.frames.get(event.frame ?? 0) ?? whole.top)?.flow;
  const labelOf = (event: RunEvent) => stepLabel(flowAt(event), event.step);
  const timeZone = use(TimeZone);
  const unasked = useMemo(() => neverAsked(events), [events]);
  const describe = (event: RunEvent) =>
    unasked.has(event)
      ? `“${labelOf(event)}” could not be asked: ${event.question}`
      : eventInWords(event, (step) => stepLabel(flowAt(event), step), timeZone, allCalls.get(event.seq));
  const trailTo = (id: number) =>
    chainOf(whole.frames.get(id) ?? whole.top)
      .slice(1)
      .map(placeOf)
      .join(" › ");
  const lastDescribed = events.findLast((event) => event.seq <= position && describe(event));

  if (!definitions.of(fold.top)) return definitions.error ? <Failure error={definitions.error} /> : <Loading />;
  return (
    <div className={classes.grid}>
      <Paper component="section" aria-label="Route" withBorder className={classes.route}>
        <Undecided {...{ events, labelOf }} />
        {frame.owner && <FramePath frame={frame} label={placeOf} onOpen={(id) => setFocus({ frame: id })} />}
        <div className={classes.canvas} data-scrolls="page">
          {version ? (
            <FlowCanvas
              key={version.flow.id}
              definition={version.definition}
              {...trail}
              selected={focus.step ?? null}
              onSelect={(step) => setFocus({ frame: frame.id, step })}
            />
          ) : (
            <Loading />
          )}
        </div>
        <Caption ta="center" className={classes.fingers}>
          Use two fingers to move or zoom the diagram.
        </Caption>
        <Replay
          position={position}
          count={events.length}
          caption={lastDescribed && describe(lastDescribed)}
          onMove={(next) => rewind(next < events.length ? next : null)}
        />
      </Paper>
      <Stack className={classes.side} ref={side}>
        {focus.step != null && version && (
          <StepDetails
            key={`${frame.id} ${focus.step}`}
            flow={version.flow}
            step={focus.step}
            visits={visits.filter((visit) => visit.step === focus.step)}
            calls={callsSoFar}
            placeOf={placeOf}
            onOpen={(inner) => setFocus({ frame: inner.id })}
            onClose={() => setFocus({ frame: frame.id })}
          />
        )}
        {events.some((event) => event.transcript != null) && (
          <Suspense fallback={<Loading />}>
            <RunConversations
              {...{ run, events }}
              opened={focus.step}
              labelOf={labelOf}
              placeOf={trailTo}
              onOpen={(event) => setFocus({ frame: event.frame ?? 0, step: event.step })}
            />
          </Suspense>
        )}
        <Section title={frame.owner ? `Values in ${placeOf(frame)}` : "Values"}>
          <Box fz="sm">
            <ValueView value={stateOf(frame)} field={version && stateShape(version.flow, frame, tools)} />
          </Box>
        </Section>
        <Budget run={run} />
      </Stack>
      <div className={classes.history}>
        <History
          events={events}
          position={position}
          flowAt={flowAt}
          describe={describe}
          placeOf={(event) => trailTo(event.frame ?? 0)}
          onPick={(event) => {
            if (event.seq > position) rewind(event.seq);
            setFocus({ frame: event.frame ?? 0, step: event.step });
          }}
        />
      </div>
    </div>
  );
}

interface FramePathProps {
  frame: Frame;
  label: (frame: Frame) => string;
  onOpen: (id: number) => void;
}

function FramePath({ frame, label, onOpen }: FramePathProps) {
  return (
    <Breadcrumbs separator="›" px="md" py="xs" className={classes.crumbs}>
      {chainOf(frame).map((ancestor) =>
        ancestor === frame ? (
          <Subheading key={ancestor.id}>{label(ancestor)}</Subheading>
        ) : (
          <TextButton key={ancestor.id} onClick={() => onOpen(ancestor.id)}>
            {ancestor.owner ? label(ancestor) : "The whole run"}
          </TextButton>
        ),
      )}
    </Breadcrumbs>
  );
}
