/** Short names for the generated types of the API's bodies. */
import type { Field } from "./language";
import type { components } from "./schema.generated";

export type Schemas = components["schemas"];

/** The description calls these parts plain objects. They are the language's fields. */
type WithFields<Body, Key extends keyof Body> = Omit<Body, Key> & Record<Key, Field[] | null>;

export type Role = Schemas["Role"];
export type Me = Schemas["Me"];
export type Person = Schemas["Person"];
export type Directory = Schemas["Directory"];
export type Token = Schemas["TokenSummary"];
export type CreatedToken = Schemas["CreatedToken"];
export type AuditRecord = Schemas["AuditEntry"];
export type StoredFile = Schemas["FileSummary"];

export type FlowSummary = Schemas["FlowSummary"];
export type FlowDetail = Omit<Schemas["FlowDetail"], "form"> & {
  form: WithFields<Schemas["StartForm"], "input"> | null;
};
export type SavedVersion = Schemas["SavedVersion"];
export type VersionSummary = Schemas["VersionSummary"];
export type Version = Schemas["Version"];
export type Publication = Schemas["Publication"];
export type Imported = Schemas["Imported"];
export type Comparison = Schemas["Comparison"];
export type Tool = Schemas["Tool"];

export type AgentOrTeam = Schemas["AgentOrTeamSummary"];
export type AgentOrTeamDetail = Schemas["AgentOrTeamDetail"];
export type Transcript = Schemas["Transcript"];
export type Transcripts = Schemas["Transcripts"];

export type FlowTest = Schemas["FlowTest"];
export type TestVerdict = Schemas["TestVerdict"];
export type TestReport = Schemas["TestReport"];
export type WaitingAt = Omit<WithFields<Schemas["WaitingAt"], "fields">, "reads"> & { reads?: Fact[] | null };
export type WalkReport = Omit<Schemas["WalkReport"], "events" | "waitingAt"> & {
  events: RunEvent[];
  waitingAt: WaitingAt | null;
};
export type ReplayReport = Schemas["ReplayReport"];
export type RunScenario = Schemas["RunScenario"];

export type Run = Schemas["RunDetail"];
export type RunSummary = Schemas["RunSummary"];
type KeysOfAny<Union> = Union extends unknown ? keyof Union : never;
/** A key that a member lacks can still be read, as undefined. Testing `type` narrows as usual. */
type Readable<Member, Keys extends PropertyKey> = Member extends unknown
  ? Member & Partial<Record<Exclude<Keys, keyof Member>, undefined>>
  : never;
export type RunEvent = Readable<Schemas["RunEvent"], KeysOfAny<Schemas["RunEvent"]>>;
export type Wait = Schemas["Waiting"];
type Fact = Omit<WithFields<Schemas["Fact"], "fields">, "items"> & { items: Omit<Field, "name"> | null };
export type Card = Omit<WithFields<Schemas["CardView"], "fields">, "reads"> & { reads: Fact[] };
export type RequestView = Omit<Schemas["RequestView"], "cards" | "values"> & {
  cards: Card[];
  values: WithFields<Schemas["RequestValues"], "fields"> | null;
};
