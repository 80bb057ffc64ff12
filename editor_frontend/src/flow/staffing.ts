// Whether enough of the people that a question names may answer it.
import type { Person } from "../api/schema";
import { showList } from "./format";
import { stepTitle } from "./labels";
import type { Flow, Step } from "./model";
import { everyStep, findStep } from "./places";
import { warningAt } from "./slips";
import type { Problem } from "./unfinished";

const MOST_NAMED = 3;

const fold = (name: string) => name.trim().normalize("NFKC").toLowerCase();
const reviews = ({ roles }: Person) => roles.includes("reviewer") || roles.includes("admin");
const quorumOf = (step: Step) => Number(step.quorum ?? 1);
const namesAnyone = ({ assignees }: Step) => Boolean(assignees?.users?.length || assignees?.groups?.length);

function askedBy(step: Step, people: Person[]): Person[] {
  if (!namesAnyone(step)) return step.assignees?.from ? [] : people;
  const [users, groups] = [step.assignees?.users, step.assignees?.groups].map((names) => new Set(names?.map(fold)));
  return people.filter(
    (one) =>
      users?.has(fold(one.name)) ||
      users?.has(fold(one.email ?? one.name)) ||
      one.groups.some((g) => groups?.has(fold(g))),
  );
}

function namesOf(people: Person[], joint: "and" | "or"): string {
  const names = people.slice(0, MOST_NAMED).map(({ name }) => name);
  return showList(people.length > MOST_NAMED ? [...names, "others"] : names, joint);
}

function shortage(flow: Flow, step: Step, able: Person[]): string | undefined {
  if (able.length === 0) return "Nobody who is asked can answer.";
  let spare = able.length - quorumOf(step);
  if (spare < 0) return `Only ${namesOf(able, "and")} can answer, but ${quorumOf(step)} must agree.`;
  for (const name of step.excludeAnswerersOf ?? []) {
    const earlier = findStep(flow, name);
    if (!earlier || earlier === step) continue;
    const both = askedBy(earlier, able);
    spare -= Math.min(both.length, quorumOf(earlier));
    if (spare < 0) return `If ${namesOf(both, "or")} answers “${stepTitle(earlier)}”, too few are left to answer this.`;
  }
  return undefined;
}

export function understaffed(flow: Flow, everyone: Person[]): Problem[] {
  const people = everyone.filter(({ active }) => active);
  return everyStep(flow).flatMap((step) => {
    // Whom a value names is known only to the run, and an escalation brings more people.
    if (!namesAnyone(step) || step.assignees?.from || step.escalate) return [];
    const asked = askedBy(step, people);
    const trouble = shortage(flow, step, asked.filter(reviews));
    if (!trouble) return [];
    const unable = asked.filter((one) => !reviews(one));
    const remedy = unable.length
      ? `An admin can give ${namesOf(unable, "or")} the role Reviewer, under People.`
      : "Ask more people.";
    return [warningAt(step, ["assignees"], `${trouble} ${remedy}`)];
  });
}
