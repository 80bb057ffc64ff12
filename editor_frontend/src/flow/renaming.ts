// Renaming rewrites exactly the references to what is renamed.
import { LIMITS } from "../api/draft.generated";
import { objectFrom } from "../api/json";
import { followField, followOption, wouldBeMistaken } from "./formRenaming";
import { type Field, type Flow, type Model, type Spot, type Step, modelOf } from "./model";
import { itemKey, keysSet } from "./names";
import { EVERY, keysOfField, liesIn, mapBinding, originOf } from "./origins";
import { isPlainKey, parsePath, formatPath } from "./paths";
import { findStep, ownersOf, placesOf, read, write } from "./places";
import { answerKeys, endingFor, routerOf } from "./questions";
import { mapSettings, mapSteps, rewriteReferences } from "./references";
import { getIn, isList, isTree, setIn } from "./tree";

const parentOf = (spot: Spot, levels = 1): Spot => ({ step: spot.step, keys: spot.keys.slice(0, -levels) });

const swap = <T>(holder: T, keys: (string | number)[], from: string, to: string): T =>
  getIn(holder, keys) === from ? setIn(holder, keys, to) : holder;

export function renameStep(flow: Flow, from: string, to: string): Flow {
  // As a memory, "flow" means the whole flow, whatever a step is called.
  const follow = <T extends object>(holder: T, model: Model) =>
    mapSettings(holder, model, (value, shape, key) =>
      shape === "step" && value === from && !(key === "memory" && from === "flow") ? to : value,
    );
  return mapSteps(follow(flow, "Flow"), (step) => follow(step, modelOf(step.kind)));
}

function withKey(text: string, index: number, to: string): string {
  const path = parsePath(text);
  return path ? formatPath({ ...path, keys: path.keys.with(index, to) }) : text;
}

function renameReads(flow: Flow, target: string[], to: string): Flow {
  return rewriteReferences(flow, {
    path(text, owners) {
      const origin = originOf(flow, text, owners);
      if (!origin || !liesIn(origin, target)) return text;
      const fromEnd = origin.keys.length - target.length + 1;
      return fromEnd <= origin.own ? withKey(text, -fromEnd, to) : text;
    },
  });
}

/** Renames a key of the state, for all that set it and all that read it. With `map`, the key is that map's item. */
export function renameValue(flow: Flow, from: string, to: string, map?: Step): Flow {
  const means = (owners: Step[]) => mapBinding(owners, from)?.name === map?.name;
  const direct = rewriteReferences(map ? flow : renameReads(flow, [from], to), {
    path(text, owners) {
      const path = parsePath(text);
      return path?.keys[0] === from && !path.inRun && means(owners) ? withKey(text, 0, to) : text;
    },
  });
  const written = mapSteps(direct, (step, owners) =>
    means(owners)
      ? mapSettings(step, modelOf(step.kind), (value, shape, key) =>
          shape === "key" && key !== "as" && value === from ? to : value,
        )
      : step,
  );
  if (map) return write(written, { step: map.name, keys: ["as"] }, to);
  const index = written.input?.findIndex(({ name }) => name === from) ?? -1;
  if (index < 0) return written;
  return setIn(followField(written, { step: null, keys: ["input", index] }, to), ["input", index, "name"], to);
}

function renameOption(flow: Flow, spot: Spot, from: string, to: string): Flow {
  const holder = parentOf(spot, 2);
  const step = findStep(flow, spot.step);
  const target = step && holder.keys.length === 0 ? answerKeys(step) : keysOfField(flow, holder);
  const compared = rewriteReferences(followOption(flow, holder, from, to), {
    comparison(comparison, owners) {
      const origin = comparison.value === from && originOf(flow, comparison.path ?? "", owners);
      if (!origin || !target) return comparison;
      const keys = comparison.operator === "contains" && target.at(-1) === EVERY ? target.slice(0, -1) : target;
      return origin.keys.length === keys.length && liesIn(origin, keys) ? { ...comparison, value: to } : comparison;
    },
  });
  const approving = step?.kind === "checkpoint" ? (step.approves ?? []).map((_, place) => ["approves", place]) : [];
  const ticked = getIn(read(flow, holder), ["default"]);
  const inDefault = isList(ticked) ? ticked.map((_, place) => ["default", place]) : [];
  const changed = [["default"], ["default", "choice"], ["veto"], ...approving, ...inDefault].reduce(
    (result, keys) => swap(result, keys, from, to),
    read(compared, holder),
  );
  const renamed = write(write(compared, holder, changed), spot, to);
  // A new answer's ending is named after its placeholder, and takes the real name along with it.
  const ending = step && findStep(flow, routerOf(flow, step)?.cases?.find((exit) => exit.value === from)?.next);
  if (ending?.kind !== "done" || ending.label !== from || !/^Answer \d+$/.test(from)) return renamed;
  return write(renamed, { step: ending.name, keys: [] }, { ...ending, ...endingFor(to) });
}

type Named = "step" | "value" | "item" | "option" | "part";

function whatIsNamed({ step, keys }: Spot): Named {
  if (keys.at(-2) === "options") return "option";
  if (keys[0] === "as") return "item";
  if (keys.at(-1) !== "name" || (step === null && keys.length === 3)) return "value";
  return keys.length === 1 ? "step" : "part";
}

function nameAt(flow: Flow, spot: Spot): unknown {
  const map = whatIsNamed(spot) === "item" && findStep(flow, spot.step);
  return map ? itemKey(map) : read(flow, spot);
}

/** Why the thing named at this spot cannot take that name. */
export function renameRefusal(flow: Flow, spot: Spot, to: string): string | undefined {
  if (to === nameAt(flow, spot)) return undefined;
  if (!to.trim()) return "This cannot be empty.";
  const named = whatIsNamed(spot);
  if (named !== "option" && to.length > LIMITS.nameLength) return `Use at most ${LIMITS.nameLength} letters.`;
  if (named === "step") return placesOf(flow).has(to) ? "Another step has this name." : undefined;
  const isField = spot.keys.at(-1) === "name" && (spot.keys[0] === "input" || spot.keys[0] === "fields");
  if (isField && wouldBeMistaken(flow, parentOf(spot), to))
    return "A rule of this form reads another value of this name.";
  if (named === "value" || named === "item") {
    if (spot.step !== null && !isPlainKey(to)) return "Use only letters, digits, spaces, _ and -.";
    return keysSet(flow).has(to) ? "Another value has this name." : undefined;
  }
  const others = read(flow, parentOf(spot, named === "option" ? 1 : 2));
  const names = isList(others) ? others.map((sibling) => (named === "option" ? sibling : (sibling as Field).name)) : [];
  return names.includes(to) ? "This is in the list already." : undefined;
}

/** Renames a step, a value, a map's item, a field, an option or a parallel's branch: whichever the spot names. */
export function rename(flow: Flow, spot: Spot, to: string): Flow {
  const from = nameAt(flow, spot);
  if (from === to || renameRefusal(flow, spot, to)) return flow;
  if (typeof from !== "string") return write(flow, spot, to);
  switch (whatIsNamed(spot)) {
    case "step":
      return renameStep(flow, from, to);
    case "value":
      return renameValue(flow, from, to, mapBinding(ownersOf(flow, spot.step), from));
    case "item":
      return renameValue(flow, from, to, findStep(flow, spot.step));
    case "option":
      return renameOption(flow, spot, from, to);
    case "part": {
      const target = keysOfField(flow, parentOf(spot));
      return write(followField(target ? renameReads(flow, target, to) : flow, parentOf(spot), to), spot, to);
    }
  }
}

/** Renames one entry of an object in a step. `data.set` returns its input, so its readers follow. */
export function renameEntry(flow: Flow, spot: Spot, from: string, to: string): Flow {
  const step = findStep(flow, spot.step);
  if (getIn(read(flow, spot), [to]) !== undefined) return flow;
  const within = spot.keys.slice(1).map(String);
  const followed =
    step?.tool === "data.set" && step.assignTo !== undefined
      ? renameReads(flow, [step.assignTo, ...within, from], to)
      : flow;
  const entries = read(followed, spot);
  if (!isTree(entries)) return flow;
  return write(
    followed,
    spot,
    objectFrom(Object.entries(entries).map(([key, value]) => [key === from ? to : key, value])),
  );
}
