import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { isObject } from "../api/json";
import type { Card, RunEvent, Schemas } from "../api/schema";
import { factsOf } from "../inbox/CardParts";
import { answerInWords, optionLabel } from "../inbox/cards";
import { eventInWords } from "../runs/wording";
import { labelOf, showList } from "../flow/format";
import { Facts, ValueView } from "../ui/ValueView";
import classes from "./report.module.css";
import { Timeline } from "./Timeline";
import { useWorkspaceTime } from "../ui/useWorkspaceTime";
import { nameOf, namesOf } from "../ui/names";

const STANDING = {
  open: "still open",
  answered: "answered",
  expired: "the time to answer ran out",
  cancelled: "withdrawn",
};

export function ReportedCard({
  erased,
  events,

  ...reported
}: Schemas["ReportedCard"] & { erased: boolean }) {
  const card = reported.card as Card;
  const lines = erased
    ? card.answers.map(({ at, by }) => ({ at, what: `${nameOf(by)} answered` }))
    : events.map((event) => ({ at: event.at, what: <Happening card={card} event={event} /> }));
  return (
    <section className={classes.card}>
      <h3>
        {card.label}:{" "}
        {card.settledBy !== "default"
          ? STANDING[card.status]
          : `${card.answers.length ? "too few" : "nobody"} answered in time`}
      </h3>
      {card.settledBy === "default" && (
        <Text size="sm">The flow went on with its default answer, “{optionLabel(card.assumed)}”.</Text>
      )}
      {erased ? <Text size="sm">What was shown and answered has been erased.</Text> : <Shown card={card} />}
      {lines.length > 0 && <h4>What happened</h4>}
      <Timeline lines={lines} />
    </section>
  );
}

function Shown({ card }: { card: Card }) {
  const time = useWorkspaceTime();
  const choices = [...(card.options ?? []).map(optionLabel), ...(card.enough ? [card.enough] : [])];
  const quoted = choices.map((choice) => `“${choice}”`);
  const facts: [string, ReactNode][] = [
    ["Question", <b className="typed-text">{card.question}</b>],
    ...factsOf(card),
    ...(card.fields ?? []).map((field): [string, ReactNode] => [
      `${labelOf(field)} (to fill in)`,
      <ValueView value={field.default} field={field} />,
    ]),
    ["What it allowed", card.allows.join(" ")],
    ["Choices", showList(quoted, "or")],
    ["Must agree", card.quorum > 1 && `${card.quorum} people`],
    ["Veto", card.veto != null && `One “${optionLabel(card.veto)}” settles it`],
    ["Due", card.dueAt && time(card.dueAt)],
  ];
  return (
    <>
      <h4>What was shown</h4>
      <Facts facts={facts.filter(([, value]) => !!value)} />
    </>
  );
}

function Happening({ card, event }: { card: Card; event: RunEvent }) {
  if (event.type === "card-opened") return `Put to ${namesOf(event.people)}`;
  if (event.type !== "card-answered") return eventInWords(event, () => card.label);
  return (
    <>
      <b>
        {nameOf(event.by)}
        {event.onBehalfOf && `, standing in for ${nameOf(event.onBehalfOf)},`} {answerInWords(event.value)}
      </b>
      {isObject(event.value) && <ValueView value={event.value} field={{ fields: card.fields }} />}
      {event.comment && <div>Comment: {event.comment}</div>}
    </>
  );
}
