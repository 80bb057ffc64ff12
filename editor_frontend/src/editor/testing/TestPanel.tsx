import { Button, Divider, Stack, Text, Title } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { RotateCcw, Undo2 } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { api } from "../../api/client";
import { isObject, type Json, type JsonObject } from "../../api/json";
import type { Fault } from "../../api/language";
import type { FlowTest, WalkReport } from "../../api/schema";
import { useToolsByName } from "../../tools/queries";
import type { StepMark, Trail } from "../../canvas/scene";
import { readFlow } from "../../flow/reading";
import { foldEvents, stateOf, visitsAround } from "../../runs/fold";
import { trailOf } from "../../runs/marks";
import { allTablesQuery } from "../../api/tables";
import { stateShape } from "../../runs/outline";
import { areOnFields } from "../../ui/form/draft";
import { InputForm } from "../../ui/form/InputForm";
import { SmallButton } from "../../ui/buttons";
import { Failure } from "../../ui/States";
import { Caution, Note } from "../../ui/text";
import { ValueView } from "../../ui/ValueView";
import { withStandIns } from "./facts";
import { Pretend } from "./Pretend";
import { SavedTests } from "./SavedTests";
import { verdictsQuery } from "./tests";
import { fieldsForTest, walkOn, withNumbers, type Walk } from "./walk";
import { WalkEnd } from "./WalkEnd";

interface Props {
  flowId: string;
  definition: Json;
  readOnly: boolean;
  /** A walk to take up, in place of any other. */
  example?: Walk;
  onShow: (view: Trail | null) => void;
  onSample: (state: JsonObject) => void;
}

const UNTESTED: StepMark = { state: "untested" };

export function TestPanel({ flowId, definition: draft, readOnly, example, onShow, onSample }: Props) {
  const [definition] = useDebouncedValue(draft, 250);
  const flow = useMemo(() => readFlow(definition), [definition]);
  const [walk, setWalk] = useState<Walk>();
  const [typed, setTyped] = useState<JsonObject>();
  const [outdated, setOutdated] = useState<FlowTest>();
  const [takenUp, setTakenUp] = useState<Walk>();
  if (example && example !== takenUp) {
    setTakenUp(example);
    setOutdated(undefined);
    setTyped(example.input);
    setWalk({ input: example.input, outcomes: example.outcomes });
  }
  const tools = useToolsByName();
  const tables = useQuery(allTablesQuery).data;
  const top = useRef<HTMLDivElement>(null);
  const verdicts = useQuery(verdictsQuery(flowId, definition));
  const simulation = useQuery({
    queryKey: ["walk", definition, walk?.input, walk?.outcomes],
    queryFn: ({ signal }) =>
      api.post<WalkReport>("simulate/", { definition, input: walk?.input, outcomes: walk?.outcomes }, { signal }),
    enabled: !!walk,
    placeholderData: walk && keepPreviousData,
    gcTime: 0,
  });
  const report = walk && simulation.data;
  const faults = (report?.result.faults ?? []) as Fault[];
  const firstFaults = faults.slice(0, 5).map((fault) => fault.message);
  const fold = useMemo(() => (report?.events.length ? foldEvents(report.events) : undefined), [report]);

  const show = useEffectEvent(onShow);
  const sample = useEffectEvent(onSample);
  useEffect(() => {
    const { results = [], unvisited = [] } = verdicts.data ?? {};
    const untested = results.length ? { marks: Object.fromEntries(unvisited.map((step) => [step, UNTESTED])) } : null;
    show(fold ? trailOf(visitsAround(fold.top)) : untested);
    return () => show(null);
  }, [fold, verdicts.data]);
  useEffect(() => {
    if (!fold) return;
    // Values that exist only inside a body, such as a list's item, make examples too.
    const frames = new Set(visitsAround(fold.top).map((visit) => visit.frame));
    sample(
      Object.fromEntries(
        [...frames, fold.top].flatMap((frame) => [...frame.state].map(([key, value]) => [key, withStandIns(value)])),
      ),
    );
  }, [fold]);

  const fields = flow.input && fieldsForTest(flow.input, tables);
  const begin = (input: JsonObject) => {
    const read = fields ? withNumbers({ type: "object", fields }, input) : input;
    setTyped(input);
    // A saved test whose input no longer fits keeps its answers while that is mended.
    setWalk({ input: isObject(read) ? read : input, outcomes: (outdated && walk?.outcomes) ?? {} });
  };
  const walkSaved = (test: FlowTest, updates: boolean) => {
    setOutdated(updates ? test : undefined);
    // The form could not take out the value of a field that is gone.
    const asked = Object.entries(test.input).filter(([key]) => !fields || fields.some(({ name }) => name === key));
    if (updates) setTyped(Object.fromEntries(asked));
    setWalk({ input: test.input, outcomes: test.outcomes });
    top.current?.scrollIntoView({ block: "nearest" });
  };
  const leave = () => {
    setOutdated(undefined);
    setWalk(undefined);
  };

  return (
    <Stack p="md" component="section" aria-label="Test">
      <div ref={top}>
        <Title order={2} fz="md">
          Test without consequences
        </Title>
        <Note>
          Nothing is sent and nobody is asked. You supply the answers, and the clock is a pretend one that starts in
          1970.
        </Note>
      </div>
      {outdated && (
        <Caution withCloseButton closeButtonLabel="Leave the test as it is" onClose={leave}>
          You are updating “{outdated.name}”. Walk it to its end, and check that this is what should happen.
        </Caution>
      )}
      <Failure error={walk && simulation.error} retry={simulation.refetch} />
      {walk && report && fold ? (
        <>
          {report.waitingAt ? (
            <Pretend
              key={report.events.length}
              flow={flow}
              at={report.waitingAt}
              events={report.events}
              busy={simulation.isFetching}
              onPretend={(scripted) => report.waitingAt && setWalk(walkOn(walk, report.waitingAt.step, scripted))}
            />
          ) : (
            <WalkEnd
              key={`${outdated?.id} ${report.events.length}`}
              flowId={flowId}
              walk={walk}
              report={report}
              outdated={outdated}
              busy={simulation.isPlaceholderData}
              readOnly={readOnly}
              onKept={leave}
            />
          )}
          <Button.Group>
            <SmallButton
              flex={1}
              leftSection={<Undo2 size={14} />}
              disabled={!walk.before}
              onClick={() => setWalk(walk.before)}
            >
              One answer back
            </SmallButton>
            <SmallButton flex={1} leftSection={<RotateCcw size={14} />} onClick={() => setWalk(undefined)}>
              Start over
            </SmallButton>
          </Button.Group>
          <Text component="div" size="sm">
            <Title order={3} fz="sm">
              Values so far
            </Title>
            <ValueView value={withStandIns(stateOf(fold.top))} field={stateShape(flow, fold.top, tools)} />
          </Text>
        </>
      ) : (
        <InputForm
          key={outdated?.id}
          fields={fields}
          initial={typed}
          action="Start the test"
          pending={!!walk && simulation.isFetching}
          faults={faults}
          onSubmit={begin}
        >
          {faults.length > 0 && !areOnFields(faults, fields) && <Failure error={new Error(firstFaults.join(" "))} />}
        </InputForm>
      )}
      <Divider />
      <SavedTests
        flowId={flowId}
        flow={flow}
        verdicts={verdicts}
        readOnly={readOnly}
        onWalk={(test) => walkSaved(test, false)}
        onUpdate={(test) => walkSaved(test, true)}
      />
    </Stack>
  );
}
