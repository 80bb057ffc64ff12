import type { ReactNode } from "react";
import type { Schemas } from "../api/schema";
import { useTool } from "../tools/queries";
import { schemaShape } from "../flow/schemas";
import { Facts, ValueView } from "../ui/ValueView";
import classes from "./report.module.css";
import { useWorkspaceTime } from "../ui/useWorkspaceTime";

export function ReportedCall({ call }: { call: Schemas["ReportedCall"] }) {
  const time = useWorkspaceTime();
  const tool = useTool(call.tool).data;
  const facts: [string, ReactNode][] = [
    ["Action", tool?.title ?? call.tool],
    ["Asked for by", call.agent && `The AI agent “${call.agent}”`],
    ["Connection", call.connection],
    ["Began", call.beganAt ? time(call.beganAt) : "In an earlier run, whose data has been erased"],
    ["Stopped", call.stopped && "Its step was stopped before the reply came."],
    [call.enteredBy ? "Entered" : "Ended", call.endedAt && time(call.endedAt)],
    ["Key of the call", call.key && <span className={classes.hash}>{call.key}</span>],
    ["Sent", call.sent != null && <ValueView value={call.sent} field={schemaShape(tool?.inputSchema)} />],
    [
      call.enteredBy ? `Result, entered by ${call.enteredBy}` : "Came back",
      call.result != null && <ValueView value={call.result} field={schemaShape(tool?.outputSchema)} />,
    ],
    ["What went wrong", call.error && <span className="typed-text">{call.error}</span>],
    ["Cut short", call.cut && "Some of its data is left out here. The run’s page has all of it."],
  ];
  return (
    <section className={classes.card}>
      <h3>
        {call.label}: {call.description}
      </h3>
      <Facts facts={facts.filter(([, value]) => !!value)} />
    </section>
  );
}
