import { useQuery } from "@tanstack/react-query";
import { Suspense, lazy, useCallback, useMemo, useState } from "react";
import type { JsonObject } from "../api/json";
import { useMe } from "../api/people";
import type { FlowDetail } from "../api/schema";
import { useToolsByName } from "../tools/queries";
import { FlowCanvas } from "../canvas/FlowCanvas";
import type { Trail } from "../canvas/scene";
import type { Spot } from "../flow/model";
import { openFlow, readFlow, writeFlow } from "../flow/reading";
import { limitIsAutomatic, proposedLimit, withProposedLimit } from "../flow/stepLimit";
import { notifyDone } from "../ui/notify";
import { Loading } from "../ui/States";
import { useTitle } from "../ui/title";
import { confirmReadable } from "../ui/unreadable";
import { AddMenu, type Adding } from "./AddMenu";
import { exampleStateQuery } from "./exampleState";
import { type Breach, useChecking } from "./checking";
import { EditorContext } from "./context";
import { Diagram } from "./Diagram";
import classes from "./editor.module.css";
import { Header } from "./Header";
import { Inspector } from "./Inspector";
import { useShortcuts } from "./keyboard";
import { Notices } from "./Notices";
import { DraftStore } from "./saving/drafts";
import { MergeDialog } from "./saving/MergeDialog";
import { useDraft } from "./saving/useDraft";
import { useRestoring } from "./saving/useRestoring";
import { refreshFlow, useSaving } from "./saving/useSaving";
import { StatusBar } from "./StatusBar";
import { useCommands } from "./useCommands";
import { type Panel, useNavigation } from "./useNavigation";
import { useSendingBack } from "./useSendingBack";
import type { Compared } from "../changes/comparison";

const TestPanel = lazy(async () => ({ default: (await import("./testing/TestPanel")).TestPanel }));
const VersionsPanel = lazy(async () => ({ default: (await import("./versions/VersionsPanel")).VersionsPanel }));
const TriggersPanel = lazy(async () => ({ default: (await import("./triggers/TriggersPanel")).TriggersPanel }));
const DescribePanel = lazy(async () => ({ default: (await import("./describing/DescribePanel")).DescribePanel }));
const PublishDialog = lazy(async () => ({ default: (await import("./publishing/PublishDialog")).PublishDialog }));

export function Workbench({ detail }: { detail: FlowDetail }) {
  const flowId = detail.id;
  const readOnly = !detail.mayEdit;
  const user = useMe().name;
  const { repairs, ...newest } = useMemo(
    () => ({ version: detail.newestVersion, ...openFlow(detail.definition) }),
    [detail],
  );
  const [store] = useState(() => (readOnly ? undefined : new DraftStore(user, flowId)));
  const draft = useDraft(newest, store);
  const { flow, apply, base } = draft;
  useTitle(flow.name ?? detail.name);

  const navigation = useNavigation(flow);
  const { panel, isFolded, setFolded, goTo, select } = navigation;
  const commands = useCommands(draft, navigation);
  const { problems, reach, bounds, error, isCurrent } = useChecking(flow);
  useSendingBack(draft, problems, isCurrent);
  const [showsProblems, setShowsProblems] = useState(false);
  const [adding, setAdding] = useState<Adding>();
  const addAt = useCallback((links: Spot[], anchor: HTMLElement) => setAdding({ links, anchor }), []);

  const [publishing, setPublishing] = useState<number>();
  const { save, isSaving, conflict, dismissConflict } = useSaving(flowId, draft, newest.version, setPublishing);
  const { restore, dialog: restoreDialog } = useRestoring(flowId, draft);
  // A called flow may have gained steps since the last save, so the automatic limit may need raising.
  const isLimitTooLow =
    isCurrent &&
    limitIsAutomatic(newest.flow) &&
    Number(newest.flow.budget?.maxSteps) < proposedLimit(bounds?.steps ?? 0);
  const needsSaving =
    draft.isDirty ||
    draft.attempts.length > 0 ||
    (base.version === newest.version && (repairs.length > 0 || isLimitTooLow));
  const onSave = (note?: string) => {
    commands.cancelPaste();
    if (!confirmReadable()) return;
    if (needsSaving || note) save({ note });
    else notifyDone("Everything is saved already.");
  };
  const onPublish = () => {
    commands.cancelPaste();
    if (!confirmReadable()) return;
    if (needsSaving) save({ thenPublish: true });
    else setPublishing(base.version);
  };
  useShortcuts(!readOnly && !publishing && !conflict && !restoreDialog, {
    save: onSave,
    undo: draft.undo,
    redo: draft.redo,
  });

  // The test panel stays mounted behind the others, so that its author can fix a step and come back.
  const [isTesting, setTesting] = useState(false);
  const [trail, setTrail] = useState<Trail | null>(null);
  const [comparison, setComparison] = useState<Compared | null>(null);
  // So does the Describe panel: its proposal cost a model call.
  const [hasDescribed, setDescribed] = useState(false);
  const [proposal, setProposal] = useState<Compared | null>(null);
  const compared = panel === "versions" ? comparison : panel === "describe" ? proposal : null;
  const [tested, setTested] = useState<JsonObject>();
  const latestState = useQuery(exampleStateQuery(flowId)).data;
  const sample = tested ?? latestState ?? undefined;
  // As it would be saved, so that a test shows what a run would do.
  const definition = useMemo(() => {
    if (!draft.isDirty) return writeFlow(flow);
    const limited = bounds && limitIsAutomatic(flow) ? withProposedLimit(flow, bounds.steps) : flow;
    return writeFlow({ ...limited, strict: flow.strict ?? true });
  }, [flow, bounds, draft.isDirty]);
  const openPanel = (next: Panel) => {
    if (next === "test" || panel === "test") setTesting(next === "test");
    if (panel === "test" && next !== "test") setExample(undefined);
    if (next === "describe") setDescribed(true);
    navigation.setPanel(next);
    setFolded(next === "step");
  };

  const [example, setExample] = useState<Breach>();
  const { setPanel } = navigation;
  const walkBreach = useCallback(
    (breach: Breach) => {
      setExample({ ...breach });
      setTesting(true);
      setPanel("test");
    },
    [setPanel],
  );

  const tools = useToolsByName();
  const editor = useMemo(
    () => ({
      flow,
      saved: base.flow,
      tools,
      readOnly,
      apply,
      goTo,
      select,
      addAt,
      problems,
      walkBreach,
      reach,
      bounds,
      sample,
    }),
    [flow, base, tools, readOnly, apply, goTo, select, addAt, problems, walkBreach, reach, bounds, sample],
  );
  return (
    <EditorContext value={editor}>
      <div className={classes.workbench}>
        <Header
          {...{ detail, draft, readOnly, isSaving, onSave, onPublish }}
          panel={isFolded ? "step" : panel}
          onPanel={openPanel}
          onProblems={() => setShowsProblems(true)}
        />
        <Notices {...{ detail, draft, newest, repairs }} />
        <div className={classes.columns} data-folded={isFolded || undefined}>
          <div className={classes.middle}>
            {compared ? (
              <div className={classes.diagram}>
                <FlowCanvas {...compared} />
              </div>
            ) : (
              <Diagram {...{ navigation, commands }} trail={isTesting ? trail : null} />
            )}
            <StatusBar
              {...{ error, isCurrent, isFolded, setFolded }}
              hint={commands.hint}
              isOpen={showsProblems}
              setOpen={setShowsProblems}
            />
          </div>
          <div className={classes.panel}>
            {(panel === "step" || panel === "settings") && <Inspector {...{ navigation, commands }} />}
            <Suspense fallback={<Loading />}>
              {isTesting && (
                <div hidden={panel !== "test"}>
                  <TestPanel {...{ flowId, definition, readOnly, example }} onShow={setTrail} onSample={setTested} />
                </div>
              )}
              {hasDescribed && (
                <div hidden={panel !== "describe"}>
                  <DescribePanel
                    definition={definition}
                    onShow={setProposal}
                    onAccept={(proposed) => apply([{ type: "replace", flow: readFlow(proposed) }])}
                  />
                </div>
              )}
              {panel === "triggers" && <TriggersPanel {...{ flowId, readOnly }} />}
              {panel === "versions" && (
                <VersionsPanel {...{ flowId, definition, readOnly }} onShow={setComparison} onRestore={restore} />
              )}
            </Suspense>
          </div>
        </div>
      </div>
      {adding && <AddMenu {...adding} commands={commands} onClose={() => setAdding(undefined)} />}
      {restoreDialog}
      {conflict && (
        <MergeDialog
          base={base.flow}
          conflict={conflict}
          onClose={dismissConflict}
          onMerge={(merged, theirs) => {
            const { version } = conflict.theirs;
            draft.rebase({ version, flow: theirs }, merged);
            save({ ...conflict.request, flow: merged, baseVersion: version });
          }}
        />
      )}
      <Suspense>
        {publishing && (
          <PublishDialog
            flowId={flowId}
            version={publishing}
            faults={problems.map(({ spot, ...problem }) => ({ ...problem, step: spot.step }))}
            onClose={() => setPublishing(undefined)}
            onPublished={() => {
              setPublishing(undefined);
              void refreshFlow(flowId);
            }}
          />
        )}
      </Suspense>
    </EditorContext>
  );
}
