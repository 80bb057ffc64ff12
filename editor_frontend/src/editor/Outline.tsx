import { Text, UnstyledButton } from "@mantine/core";
import { KindIcon } from "../canvas/KindIcon";
import { START, whereIs } from "../canvas/scene";
import { titleIn } from "../flow/labels";
import { type Wire, drawFlow } from "../flow/layout/drawing";
import type { Body, Step } from "../flow/model";
import { kindTitle } from "../flow/questions";
import { bodiesOf, findStep } from "../flow/places";
import { startSummary, summaryOf } from "../flow/summaries";
import { Caption, Subheading } from "../ui/text";
import { useEditor } from "./context";
import { focusStep } from "./keyboard";
import classes from "./Outline.module.css";
import { AddButton, TextButton } from "../ui/buttons";
import { type Navigation, nodeOf } from "./useNavigation";

/** The flow as a list, in the order of the diagram, for screen readers and small screens. */
export function Outline({ navigation }: { navigation: Navigation }) {
  const { flow, tools, readOnly, addAt, problems } = useEditor();
  const { boxes, wires } = drawFlow(flow, tools);
  const rows = new Map(boxes.map((box) => [box.step, box.y]));

  const exit = (wire: Wire) => {
    const target = findStep(flow, wire.target);
    return (
      <Text key={wire.id} component="li" size="sm" className={classes.exit}>
        {wire.links.length > 1 ? "Where the routes meet" : wire.label || (wire.from ? "Then" : "First")}:{" "}
        {target ? (
          <TextButton onClick={() => focusStep(target.name)}>{titleIn(flow, target)}</TextButton>
        ) : (
          "nothing more"
        )}
        {!readOnly && (
          <AddButton
            aria-label={`Add a step ${whereIs(flow, wire)}`}
            onClick={(event) => addAt(wire.links, event.currentTarget)}
          >
            Add a step
          </AddButton>
        )}
      </Text>
    );
  };
  const entry = (step: Step | null) => {
    const name = step?.name ?? START;
    const own = wires.filter((wire) =>
      step ? wire.from === step : wire.links.length === 1 && wire.links[0]?.step === null,
    );
    const meeting = wires.filter((wire) => wire.links.length > 1 && wire.target === name);
    return (
      <li key={name}>
        {meeting.length > 0 && <ul>{meeting.map(exit)}</ul>}
        <UnstyledButton
          className={classes.step}
          data-step={name}
          aria-pressed={navigation.selected.includes(name)}
          onClick={(event) => navigation.pick(name, event.shiftKey)}
        >
          <KindIcon kind={step?.kind ?? "start"} size={30} />
          <span>
            <Subheading span display="block">
              {step ? titleIn(flow, step) : "Start"}
            </Subheading>
            <Caption span display="block">
              {step ? `${kindTitle(step)}. ${summaryOf(flow, step, tools)}` : startSummary(flow)}
            </Caption>
            {problems
              .filter(({ spot }) => nodeOf(flow, spot) === name)
              .map(({ message }, index) => (
                <Text key={index} span display="block" size="xs" c="red">
                  {message}
                </Text>
              ))}
          </span>
        </UnstyledButton>
        {step &&
          bodiesOf(step).map(({ body, keys }) => (
            <div
              key={keys.join()}
              className={classes.body}
              role="group"
              aria-label={`Inside ${body === step ? titleIn(flow, step) : body.name}`}
            >
              {body !== step && <Subheading>{body.name}</Subheading>}
              <ul>
                {wires
                  .filter(
                    ({ links: [link], from }) =>
                      !from && link?.step === name && link.keys.join() === [...keys, "start"].join(),
                  )
                  .slice(0, 1)
                  .map(exit)}
              </ul>
              <ol>{entries(body)}</ol>
            </div>
          ))}
        {own.length > 0 && <ul>{own.map(exit)}</ul>}
      </li>
    );
  };
  const entries = (body: Body) =>
    (body.steps ?? [])
      .filter((step) => rows.has(step))
      .sort((a, b) => (rows.get(a) ?? 0) - (rows.get(b) ?? 0))
      .map(entry);
  return (
    <section className={classes.outline} aria-label="Flow outline">
      <ol>
        {entry(null)}
        {entries(flow)}
      </ol>
    </section>
  );
}
