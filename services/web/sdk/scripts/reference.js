// A buf plugin. Writes the API reference, docs/front-end/api.md, from the protos, their comments
// and the catalogue of error reasons.

import { ScalarType } from "@bufbuild/protobuf";
import { createEcmaScriptPlugin, getComments, runNodeJs } from "@bufbuild/protoplugin";

import { describeErrors } from "./reference-errors.js";

/** @import { DescEnum, DescField, DescMessage, DescService } from "@bufbuild/protobuf" */
/** @typedef {Parameters<typeof getComments>[0]} Commented */

const prose = (/** @type {Commented} */ each) =>
  (getComments(each).leading ?? "")
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.replace(/\s+/g, " ").trim())
    .join("\n\n");

const cell = (/** @type {Commented} */ each) =>
  prose(each).replaceAll("\n\n", " ").replaceAll("|", "\\|");

/** "croupier.tables.v1.Seat" is "tables.Seat". */
const title = (/** @type {{ typeName: string }} */ type) =>
  type.typeName.replace(/^croupier\.(\w+)\.v1\./, "$1.");

const link = (/** @type {DescMessage | DescEnum | DescService} */ type) =>
  type.typeName.startsWith("croupier.")
    ? `[${type.name}](#${title(type).toLowerCase().replaceAll(".", "")})`
    : type.name;

/** @param {DescField} field */
function typeOf(field) {
  const named = field.message ?? field.enum;
  const type = named ? link(named) : ScalarType[field.scalar ?? ScalarType.STRING].toLowerCase();
  if (field.fieldKind === "map")
    return `map of ${ScalarType[field.mapKey].toLowerCase()} to ${type}`;
  if (field.fieldKind === "list") return `repeated ${type}`;
  if (field.oneof) return `${type}, one of \`${field.oneof.name}\``;
  return field.proto.proto3Optional ? `optional ${type}` : type;
}

/** @param {DescMessage} message */
const fields = (message) =>
  message.fields.length === 0
    ? "No fields."
    : [
        "| Field | Type | Meaning |\n|---|---|---|",
        ...message.fields.map(
          (field) => `| \`${field.name}\` | ${typeOf(field)} | ${cell(field)} |`,
        ),
      ].join("\n");

/** @param {DescService} service */
const describeService = (service) => [
  `## ${title(service)}`,
  `\`${service.typeName}\``,
  prose(service),
  ...service.methods.flatMap((method) => [
    `### ${service.name}.${method.name}`,
    prose(method),
    "Request:",
    fields(method.input),
    method.methodKind === "unary" ? "Response:" : "Each message of the stream:",
    fields(method.output),
  ]),
];

/** @param {DescMessage | DescEnum} type */
const describeType = (type) => [
  `### ${title(type)}`,
  prose(type),
  type.kind === "message"
    ? fields(type)
    : [
        "| Value | Number | Meaning |\n|---|---|---|",
        ...type.values.map((value) => `| \`${value.name}\` | ${value.number} | ${cell(value)} |`),
      ].join("\n"),
];

/** @param {import("@bufbuild/protoplugin").Schema} schema */
function generate(schema) {
  const files = schema.files.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const services = files.flatMap((file) => file.services);
  const inline = new Set(
    services.flatMap((service) => service.methods).flatMap((rpc) => [rpc.input, rpc.output]),
  );
  const all = files
    .flatMap((file) => [...schema.typesInFile(file)])
    .filter((type) => type.kind === "message" || type.kind === "enum");
  const linked = new Set(
    all.flatMap((type) => (type.kind === "message" ? type.fields : [])).map((it) => it.message),
  );
  const types = all.filter((type) => type.kind === "enum" || !inline.has(type) || linked.has(type));
  const summary = (/** @type {DescService} */ service) => cell(service).split(/(?<=\.) /)[0] ?? "";
  const blocks = [
    "# API reference",
    "Generated from [the protos](../../proto/croupier) by `npm run reference` in services/web. " +
      "In JSON and in the [SDK](sdk.md), field names are in camel case.",
    [
      "| Service | Purpose |\n|---|---|",
      ...services.map((service) => `| ${link(service)} | ${summary(service)} |`),
    ].join("\n"),
    ...describeErrors(
      services.flatMap((service) => [service, ...service.methods]).map(prose),
      all.flatMap((type) => (type.kind === "enum" ? type.values : [])).map(({ name }) => name),
    ),
    ...services.flatMap(describeService),
    "## Types",
    ...types.flatMap(describeType),
  ];
  schema.generateFile("api.md").print(blocks.join("\n\n"));
}

runNodeJs(createEcmaScriptPlugin({ name: "reference", version: "1", generateTs: generate }));
