// Writes the flow's JSON Schema, and the TypeScript types of the language and the API, from the server's models.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { env, platform } from "node:process";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";

const root = join(import.meta.dirname, "..", "..");
const python = env.PYTHON ?? join(root, ".venv", platform === "win32" ? "Scripts" : "bin", "python");
const HEADER = `// Written by \`npm run generate\`. Do not edit.\nimport type { Json, JsonNumber } from "./json";\n\n`;

const LANGUAGE = `
import json
from pydantic.json_schema import models_json_schema
from flowstudio.language.faults import Fault
from flowstudio.language.flow import Flow
_, schema = models_json_schema([(Flow, "validation"), (Fault, "validation")], ref_template="#/components/schemas/{model}")
print(json.dumps({"openapi": "3.1.0", "info": {"title": "", "version": ""}, "components": {"schemas": schema["$defs"]}}))
`;

const EVENTS = `
import json
from pydantic import TypeAdapter
from flowstudio.engine.core.events import Event
print(json.dumps(TypeAdapter(Event).json_schema(ref_template="#/components/schemas/{model}")))
`;

/** A file that is only touched would have uv build the editor again. */
function keep(name, text) {
  const path = join(import.meta.dirname, "..", "src", "api", name);
  if (!existsSync(path) || readFileSync(path, "utf8") !== HEADER + text) writeFileSync(path, HEADER + text);
}

/** What is not an integer may be an exact number, and what has no type is any JSON. */
async function write(name, description) {
  const transform = (schema) =>
    schema.type === "number" ? ts.factory.createTypeReferenceNode("JsonNumber") : undefined;
  const types = astToString(await openapiTS(description, { defaultNonNullable: false, transform }));
  keep(name, types.replace(/(?<=[:|] |\()unknown\b(?!-)/g, "Json"));
}

const print = (...args) => execFileSync(python, args, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 26 });
const run = (...args) => JSON.parse(print(...args));

keep("draft.generated.ts", print("scripts/editor_language.py").replaceAll("\r\n", "\n"));
writeFileSync(join(root, "docs", "flow.schema.json"), print("-m", "flowstudio.language.flow_schema"));

await write("language.generated.ts", run("-c", LANGUAGE));

const api = run("manage.py", "spectacular", "--format", "openapi-json", "--settings", "tests.settings");
// These parts of events are in the API too, as the very same types.
const SHARED = ["EventError", "SentBack", "RuleKept", "UsedApproval"];
// The API describes an event as one loose object. The editor gets the union that it is made from.
const { $defs: events, ...union } = run("-c", EVENTS);
const clash = Object.keys(events).find((name) => name in api.components.schemas && !SHARED.includes(name));
if (clash) throw new Error(`An event and a body of the API are both called ${clash}.`);
const { seq, at } = api.components.schemas.RunEvent.properties;
const RunEvent = { allOf: [{ type: "object", properties: { seq, at }, required: ["seq", "at"] }, union] };
const schemas = { ...api.components.schemas, ...events, RunEvent };
await write("schema.generated.ts", { ...api, paths: {}, components: { ...api.components, schemas } });
