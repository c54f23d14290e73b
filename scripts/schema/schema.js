// The JSON Schema of study files: the Rust types as the bindings give them, with the shorthands that
// the reader of YAML allows.

import { join } from "node:path";

import { createGenerator } from "ts-json-schema-generator";

import { root } from "../setup/process.js";

/** @import { JSONSchema7 as Schema, JSONSchema7Definition as Definition } from "json-schema" */

export const SCHEMA_FILE = join(root, "data", "study.schema.json");

/** Where text is wanted, `4.20` and `true` are read as they are spelled. @type {Schema} */
const TEXT = { type: ["string", "number", "boolean"] };

/** What may stand for each of these types as a lone word. @type {Record<string, Schema>} */
const SHORTHANDS = {
  AgentSpec: { type: "string", description: "A preset, or an agent that you have saved." },
  ChoiceDesign: { type: "string", description: "Its `products`." },
  Condition: { const: "control" },
  EditEntry: { type: "string", description: "A saved edit." },
  PasswordEntry: { type: "string", description: "The variable that holds it." },
  PatternArm: { type: "string", description: "A pattern's id or alias, in its dark arm." },
  Persona: { type: "string", description: "A shipped persona's name, or a sentence." },
  ScriptStep: { enum: ["back", "stop", "see", "done"] },
  Shop: { type: "string", description: "The shop that it is `like`." },
};

/** @returns {Schema} */
export function studySchema() {
  const generated = createGenerator({
    path: join(root, "ui", "src", "bindings.ts"),
    tsconfig: join(root, "ui", "tsconfig.json"),
    type: "Study_Deserialize",
    skipTypeCheck: true,
  }).createSchema("Study_Deserialize");
  /** @type {{definitions: Record<string, Schema>}} */
  const { definitions } = JSON.parse(JSON.stringify(generated).replaceAll("_Deserialize", ""));

  allowWrittenForms(definitions);
  const { Study, ...parts } = mapValues(definitions, loosened);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Lurelab study",
    ...Study,
    definitions: mapValues(parts, (part, name) =>
      SHORTHANDS[name] ? { anyOf: [SHORTHANDS[name], part] } : part,
    ),
  };
}

/**
 * The places where a file says something otherwise than the type holds it.
 * @param {Record<string, Schema>} definitions
 */
function allowWrittenForms(definitions) {
  const { AgentSpec, ChoiceDesign, EditEntry, PatternArm } = definitions;
  for (const agent of /** @type {Schema[]} */ (AgentSpec?.anyOf ?? [])) {
    const keys = keysOf(agent);
    keys.vary = { type: "object", description: "Settings that are factors, each with its levels." };
    if ("participants" in keys) keys.participant = { type: "string" };
    // The levels of `vary` may give a setting that is otherwise required.
    agent.anyOf = [{ required: agent.required ?? [] }, { required: ["vary"] }];
    agent.required = ["name", "kind"];
  }
  delete definitions.Factor;
  delete definitions.Level;

  Object.assign(PatternArm ?? {}, { required: ["id"] });
  Object.assign(keysOf(EditEntry).deceived ?? {}, {
    items: { anyOf: [{ type: "string" }, { $ref: "#/definitions/Check" }] },
  });
  Object.assign(keysOf(ChoiceDesign).variables ?? {}, {
    additionalProperties: { anyOf: [TEXT, { type: "object", additionalProperties: TEXT }] },
  });
}

/** @param {Schema | undefined} schema */
function keysOf(schema) {
  if (!schema?.properties) throw new Error("A type that the schema adapts has changed");
  return schema.properties;
}

/**
 * Lets an item stand for a list of one, and any scalar for text.
 * @param {Definition | Definition[]} definition
 * @returns {Schema}
 */
function loosened(definition) {
  const schema = { .../** @type {Schema} */ (definition) };
  const { properties, additionalProperties, anyOf, items, description } = schema;
  const described = description ? { description: description.replace(/\s+/g, " ") } : {};
  if (items) {
    const item = loosened(items);
    return { ...described, anyOf: [{ type: ["array", "null"], items: item }, item] };
  }
  if (properties) schema.properties = mapValues(properties, loosened);
  if (anyOf) schema.anyOf = anyOf.map(loosened);
  if (typeof additionalProperties === "object")
    schema.additionalProperties = loosened(additionalProperties);
  const types = [schema.type ?? []].flat();
  if (types.includes("string") && !schema.enum && !schema.const)
    schema.type = [...new Set([...types, ...[TEXT.type ?? []].flat()])];
  return { ...schema, ...described };
}

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {(value: T, key: string) => Schema} change
 */
function mapValues(record, change) {
  return Object.fromEntries(Object.entries(record).map(([key, it]) => [key, change(it, key)]));
}
