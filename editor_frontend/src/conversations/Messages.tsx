import { Alert, Anchor, Badge, Loader, Spoiler } from "@mantine/core";
import { Wrench } from "lucide-react";
import { Link } from "wouter";
import { isObject, parseJson, type Json } from "../api/json";
import type { Transcript } from "../api/schema";
import { useTool } from "../tools/queries";
import { schemaShape } from "../flow/schemas";
import { FileLink } from "../ui/FileLink";
import { humanize } from "../flow/format";
import { Caption } from "../ui/text";
import { Markdown } from "../ui/Markdown";
import { ByModel, Facts, ValueView } from "../ui/ValueView";
import { nameOf } from "../ui/names";
import classes from "./conversation.module.css";
import { sectionsOf } from "./sections";

type Message = Transcript["messages"][number];
type Call = Message["calls"][number];

const SOURCES: Record<string, string> = {
  task: "Task",
  steer: "Message",
  "follow-up": "Follow-up",
  correction: "Sent back to be corrected",
  summary: "Summary of what came before",
  "hand-off": "Summary for the new model",
};

const CALL_STATUSES: Record<Call["status"], [words: string, colour: string]> = {
  waiting: ["Waiting", "gray"],
  approval: ["Needs approval", "yellow"],
  running: ["Running", "blue"],
  done: ["Done", "teal"],
  failed: ["Failed", "red"],
  refused: ["Refused", "red"],
  interrupted: ["Interrupted", "orange"],
  aborted: ["Stopped", "gray"],
};

/** A filled-in form or a tool's result is shown as values, not as the JSON that it travels in. */
function valueOf(text: string): Json {
  try {
    const value = parseJson(text);
    return isObject(value) || Array.isArray(value) ? value : text;
  } catch {
    return text;
  }
}

export function Messages({ transcript, writing }: { transcript: Transcript; writing?: string }) {
  const { messages, queued, status, error, member, agentName } = transcript;
  const name = member ?? agentName;
  const last = messages.at(-1);
  const isBusy = last?.calls.some((call) => call.result === null);
  const isTold = writing !== undefined && last?.role === "assistant" && last.text.startsWith(writing);
  return (
    <div className={classes.scroller} tabIndex={0} role="log" aria-label={`Conversation with ${name}`}>
      <div className={classes.messages}>
        {messages.map((message, index) => (
          <Said key={index} message={message} name={name} />
        ))}
        {status === "working" && !isBusy && !isTold && (
          <div className={classes.reply} aria-busy>
            <div className={classes.speaker}>{name}</div>
            <span className="typed-text">
              {/^\s*(\{|```json)/.test(writing ?? "") ? "Filling in the form" : writing}
            </span>
            <Loader type="dots" size="xs" aria-hidden />
          </div>
        )}
        {queued.map(({ id, mode, text, by, model }) => (
          <div key={id} className={classes.request} data-queued>
            <div className={classes.speaker}>
              {SOURCES[mode]} from {nameOf(by)}, {status === "working" ? "not read yet" : "never read"}
            </div>
            <span className="typed-text">{text}</span>
            {model && (
              <Caption>
                With a change{" "}
                {typeof model.model === "string" ? `to the model ${model.model}` : "of the model’s settings"}
              </Caption>
            )}
          </div>
        ))}
        {error && <Caption>{error.message}</Caption>}
      </div>
    </div>
  );
}

function Said({ message, name }: { message: Message; name: string }) {
  const { role, source, by, text, files, leftOut, calls } = message;
  if (role === "assistant") {
    const value = valueOf(text);
    return (
      <div className={classes.reply}>
        <div className={classes.speaker}>{name}</div>
        {typeof value === "string" ? (
          <Markdown text={text} />
        ) : (
          <ByModel value>
            <ValueView value={value} />
          </ByModel>
        )}
        {calls.map((call, index) => (
          <ToolCall key={index} call={call} />
        ))}
      </div>
    );
  }
  const { lead, sections } = source === "task" ? sectionsOf(text) : { lead: text, sections: [] };
  return (
    <div className={classes.request}>
      <div className={classes.speaker}>
        {SOURCES[source ?? "task"]}
        {by && ` from ${nameOf(by)}`}
      </div>
      <Spoiler maxHeight={112} showLabel="Show all" hideLabel="Show less" styles={{ control: { fontSize: "inherit" } }}>
        <span className="typed-text">{lead}</span>
      </Spoiler>
      {/* The files left out come last, and are told below in plainer words. */}
      {(leftOut.length ? sections.slice(0, -1) : sections).map((section, index) => (
        <details key={index} className={classes.call}>
          <summary>{section.title}</summary>
          <ValueView value={valueOf(section.text)} />
        </details>
      ))}
      {files.map(({ id }, index) => (
        <div key={index}>
          <FileLink id={id} />
        </div>
      ))}
      {leftOut.map((file, index) => (
        <Alert key={index} color="yellow" role="note" p={6} mt={6}>
          Left out: {file.message.includes(file.name) ? file.message : `“${file.name}”. ${file.message}`}
        </Alert>
      ))}
    </div>
  );
}

function ToolCall({ call }: { call: Call }) {
  const tool = useTool(call.tool).data;
  const [words, colour] = CALL_STATUSES[call.status];
  const result = call.result !== null && (
    <ValueView value={valueOf(call.result)} field={schemaShape(tool?.outputSchema)} />
  );
  return (
    <>
      <details className={classes.call}>
        <summary>
          <Wrench size={14} className="inline-icon" aria-hidden /> {tool?.title ?? humanize(call.tool)}{" "}
          <Badge component="span" color={colour}>
            {words}
          </Badge>
        </summary>
        <Facts
          facts={[
            ["Sent", <ValueView key="sent" value={call.input} field={schemaShape(tool?.inputSchema)} />],
            ["Result", result || "None yet"],
          ]}
        />
      </details>
      {call.status === "approval" && (
        <Anchor component={Link} href="/inbox/" size="xs">
          Reviewers find the question in their inbox
        </Anchor>
      )}
    </>
  );
}
