// The values that the picker offers at one spot of a flow.
import { columnPath } from "../../flow/columns";
import { isNumber, own } from "../../api/json";
import { labelParts } from "../../flow/labels";
import type { Flow, Spot } from "../../flow/model";
import { EVERY, originOf, writerOf } from "../../flow/origins";
import { type Path, isPosition, parsePath, formatPath, statePath, valueAt } from "../../flow/paths";
import { findStep, ownersOf } from "../../flow/places";
import { getIn, isList, isTree } from "../../flow/tree";
import { plural, showDate, showMoney } from "../../flow/format";
import type { Reach, ValueType } from "../checking";
import type { Editor } from "../context";
import { formValuesAt } from "./formValues";

export interface Offer {
  path: string;
  label: string;
  type: ValueType;
  group: string;
  /** It is set on some routes only. */
  isUnsure: boolean;
  /** Shown only to someone who searches. */
  isRare: boolean;
  /** It may have parts that are not listed. */
  isOpen: boolean;
}

type Known = Pick<Editor, "flow" | "tools" | "reach" | "sample">;
type Root = Reach["values"][number] & { isUnsure: boolean };

const ANY: ValueType = { type: "any" };
const MAX_DEPTH = 5;

function rootsAt(flow: Flow, reach: Reach | undefined, spot: Spot): Root[] {
  if (!reach) return [];
  const afterBody =
    findStep(flow, spot.step)?.kind === "loop" && (spot.keys[0] === "until" || spot.keys[0] === "giveUp");
  const masks = own(afterBody ? reach.after : reach.steps, spot.step ?? flow.start ?? "");
  const sure = BigInt(`0x${masks?.sure ?? 0}`);
  const maybe = BigInt(`0x${masks?.maybe ?? 0}`);
  return reach.values.flatMap((value, index) => {
    const bit = 1n << BigInt(index);
    const fits = spot.step !== null || (value.from === null && value.path !== "$run");
    return fits && (sure | maybe) & bit ? [{ ...value, isUnsure: Boolean(maybe & bit) }] : [];
  });
}

function partOf(type: ValueType, key: string): ValueType {
  if (type.type !== "list") return type.fields?.find((field) => field.name === key)?.type ?? ANY;
  return key === "length" ? { type: "number" } : (isPosition(key) && type.items) || ANY;
}

export function typeAt({ flow, reach }: Known, spot: Spot, text: string | undefined): ValueType {
  const path = parsePath(text ?? "");
  if (!path) return ANY;
  const inForm = !path.inRun && formValuesAt(flow, spot)?.find(({ name }) => name === path.keys[0]);
  if (inForm) return path.keys.slice(1).reduce(partOf, inForm.type);
  const rootPath = path.inRun ? "$run" : statePath(path.keys[0] ?? "");
  const root = rootsAt(flow, reach, spot).find((value) => value.path === rootPath);
  return path.keys.slice(path.inRun ? 0 : 1).reduce(partOf, root?.type ?? ANY);
}

function within(path: string, key: string): string {
  const parsed = parsePath(path) ?? { keys: [], inRun: false };
  return formatPath({ ...parsed, keys: [...parsed.keys, key] });
}

/** Inside a for-each, the list's first item stands for the current one. */
function sampleAt({ flow, sample }: Known, spot: Spot, path: string): unknown {
  if (formValuesAt(flow, spot)?.some(({ name }) => name === rootKey(path))) return undefined;
  const keys = originOf(flow, path, ownersOf(flow, spot.step))?.keys.map((key) => (key === EVERY ? "0" : key));
  return valueAt(sample, path) ?? (keys && valueAt(sample, statePath(...keys)));
}

const isOpen = (type: ValueType) => type.type === "any" || !!type.open;

function rootKey(text: string): string | undefined {
  const path = parsePath(text);
  return path?.inRun ? undefined : path?.keys[0];
}

/** Within a `list`, a value is a column, and goes by its place in the item. */
export function labelAt({ flow, tools }: Known, spot: Spot, path: string, list?: Path): string {
  const inForm = formValuesAt(flow, spot)?.find(({ name }) => name === rootKey(path));
  // A field goes by the same labels as it would on a start form of its own.
  const parts = inForm
    ? labelParts({ input: [{ ...inForm.field, name: inForm.name, label: inForm.label }] }, path, [], tools)
    : labelParts(flow, path, ownersOf(flow, spot.step), tools);
  return parts.slice(list ? list.keys.length + 1 : 0).join(" › ") || "The item itself";
}

type Unlabelled = Omit<Offer, "label">;

/** The value, and then each of its parts. */
function expand(
  known: Known,
  spot: Spot,
  offer: Omit<Unlabelled, "isOpen">,
  depth = 0,
  isDeclared = true,
): Unlabelled[] {
  const { path, type } = offer;
  const example = isOpen(type) ? sampleAt(known, spot, path) : undefined;
  const declared = (type.fields ?? []).map((field) => field.name);
  let keys = [...new Set([...declared, ...(isTree(example) ? Object.keys(example) : [])])];
  if (type.type === "list" || isList(example)) keys = ["length", "0"];
  // A search for one row, such as the approver whose ceiling covers an amount, is all about its first item.
  const isOneRow = depth === 0 && getIn(writerOf(known.flow, rootKey(path)), ["input", "limit"]) === 1;
  const parts = (depth < MAX_DEPTH ? keys : []).flatMap((key) => {
    const part = {
      ...offer,
      path: within(path, key),
      type: partOf(type, key),
      isRare: offer.isRare || (key === "0" && !isOneRow),
    };
    return expand(known, spot, part, depth + 1, !!type.items || declared.includes(key));
  });
  if (path === "$run") return parts;
  // Of a part that only an example has shown, that example is all that is known.
  return [{ ...offer, isOpen: isOpen(type) && (isDeclared || isTree(example)) }, ...parts];
}

export interface Columns {
  list: Path;
  /** Only the item's own keys will do, and any name may be typed. */
  isFlat?: boolean;
}

export function columnOffers(known: Known, spot: Spot, { list, isFlat }: Columns): Offer[] {
  const path = columnPath(list);
  const root = { path, type: typeAt(known, spot, path), group: "Columns", isUnsure: false, isRare: false };
  const offers = expand(known, spot, root, isFlat ? MAX_DEPTH - 1 : 0);
  return offers.map((offer, index) => ({
    ...offer,
    label: labelAt(known, spot, offer.path, list),
    isOpen: isFlat ? index === 0 : offer.isOpen,
    // An item that has columns is no column itself.
    isRare: offer.isRare || (index === 0 && offers.length > 1),
  }));
}

/** What a step sets inside side-by-side paths is offered under that step, and again in the result of them all. */
function isListedTwice(flow: Flow, path: string): boolean {
  const [root] = parsePath(path)?.keys ?? [];
  return writerOf(flow, root)?.kind === "parallel" && originOf(flow, path, [])?.keys[0] !== root;
}

export function offersAt(known: Known, spot: Spot): Offer[] {
  const { flow, reach, sample } = known;
  const inForm = formValuesAt(flow, spot);
  // The start form's rules read nothing outside it, and a card's field hides the run's value of the same name.
  const roots = rootsAt(flow, reach, spot).filter(
    ({ path }) => !inForm || (spot.step !== null && !inForm.some(({ name }) => name === rootKey(path))),
  );
  const ownFields = (inForm ?? []).filter(({ isOffered }) => isOffered);
  const undeclared = Object.keys((!flow.input && sample) || {}).filter(
    (key) => !reach?.values.some((value) => value.name === key),
  );
  const groups: [string, Omit<Offer, "label" | "group" | "isRare" | "isOpen">[]][] = [
    ["In this form", ownFields.map(({ name, type }) => ({ path: statePath(name), type, isUnsure: false }))],
    ["From earlier steps", roots.filter((root) => root.from !== null).reverse()],
    [
      "From the start form",
      [
        ...roots.filter((root) => root.from === null && root.path !== "$run"),
        ...undeclared.map((key) => ({ path: statePath(key), type: ANY, isUnsure: false })),
      ],
    ],
    ["About this run", roots.filter((root) => root.path === "$run")],
  ];
  return groups.flatMap(([group, members]) =>
    members
      .flatMap(({ path, type, isUnsure }) => expand(known, spot, { path, type, isUnsure, group, isRare: false }))
      .map((offer) => ({
        ...offer,
        label: labelAt(known, spot, offer.path),
        isRare: offer.isRare || isListedTwice(flow, offer.path),
      })),
  );
}

/** Nothing says what is inside some values, such as a service's reply, so a part of one is named by typing. */
export function namedParts(known: Known, spot: Spot, offers: Offer[], typed: string, list?: Path): Offer[] {
  const keys = typed
    .split(/[›>]/)
    .map((key) => key.trim())
    .filter(Boolean);
  if (keys.length === 0) return [];
  const holders = [
    ...((known.flow.input ?? list) ? [] : ["$"]),
    ...offers.filter((offer) => offer.isOpen).map((offer) => offer.path),
  ];
  return holders
    .map((holder) => keys.reduce(within, holder))
    .filter((path) => !offers.some((offer) => offer.path === path))
    .map((path) => ({
      path,
      label: labelAt(known, spot, path, list),
      type: ANY,
      group: "A part with exactly this name",
      isUnsure: false,
      isRare: false,
      isOpen: true,
    }));
}

export function exampleOf(known: Known, spot: Spot, path: string, type: ValueType): string | undefined {
  const value = sampleAt(known, spot, path);
  if (isNumber(value)) return type.currency ? showMoney(value, type.currency) : String(value);
  if (typeof value === "string") return type.type === "date" ? showDate(value) : value;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return isList(value) ? plural(value.length, "item") : undefined;
}

/** For a preview before there has been any test or run. */
export function madeUpExample(type: ValueType): string | undefined {
  if (type.type === "number") return type.currency ? showMoney(120, type.currency) : "12";
  return type.options?.[0];
}
