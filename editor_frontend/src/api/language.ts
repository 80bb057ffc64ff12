/** Short names for the generated types of the flow language. */
import type { components } from "./language.generated";

type Language = components["schemas"];

export type Field = Language["NamedField"];
export type ItemField = Language["ItemField"];
export type Fault = Language["Fault"];
