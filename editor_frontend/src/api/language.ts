/** Short names for the generated types of the flow language. */
import type { components } from "./language.generated";

export type Language = components["schemas"];
export type Flow = Language["Flow"];
export type Step = Flow["steps"][number];
export type Field = Language["NamedField"];
export type ItemField = Language["ItemField"];
export type Fault = Language["Fault"];
