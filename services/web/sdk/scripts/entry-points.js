// A buf plugin. Writes one module for each package, such as `@croupier/sdk/tables`, and the type
// of the error reasons that the protos' comments name.

import { createEcmaScriptPlugin, getComments, runNodeJs } from "@bufbuild/protoplugin";

/** Words in capitals that are not reasons. */
const STATUS_CODES =
  /^(UNAVAILABLE|UNAUTHENTICATED|ACCESS_TOKEN|INVALID_ARGUMENT|NOT_FOUND|FAILED_PRECONDITION|DEADLINE_EXCEEDED|RESOURCE_EXHAUSTED)$/;

/** @param {import("@bufbuild/protoplugin").Schema} schema */
function generate(schema) {
  const packageOf = (/** @type {{ name: string }} */ file) => file.name.split("/")[1] ?? "";
  for (const name of new Set(schema.files.map(packageOf))) {
    const module = schema.generateFile(`${name}.ts`);
    for (const file of schema.files.filter((file) => packageOf(file) === name)) {
      module.print(`export * from "./${file.name}_pb.js";`);
    }
  }

  const words = schema.files
    .flatMap((file) => file.services)
    .flatMap((service) => [service, ...service.methods])
    .flatMap(
      (each) => getComments(each).leading?.match(/\b([A-Z]+(_[A-Z]+)+|[A-Z]{7,}|MUTED)\b/g) ?? [],
    );
  const reasons = [...new Set(words)].filter((word) => !STATUS_CODES.test(word)).sort();
  const module = schema.generateFile("reasons.ts");
  module.print("/** The error reasons that the API documents. */");
  module.print(`export type KnownReason =\n${reasons.map((r) => `  | "${r}"`).join("\n")};`);
}

runNodeJs(createEcmaScriptPlugin({ name: "entry-points", version: "1", generateTs: generate }));
