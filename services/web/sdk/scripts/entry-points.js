// A buf plugin. Writes one module for each package, such as `@croupier/sdk/tables`, and the types
// of the error reasons.

import { createEcmaScriptPlugin, runNodeJs } from "@bufbuild/protoplugin";

import { reasons } from "./reasons.js";

/** @param {import("@bufbuild/protoplugin").Schema} schema */
function generate(schema) {
  const packageOf = (/** @type {{ name: string }} */ file) => file.name.split("/")[1] ?? "";
  for (const name of new Set(schema.files.map(packageOf))) {
    const module = schema.generateFile(`${name}.ts`);
    for (const file of schema.files.filter((file) => packageOf(file) === name)) {
      module.print(`export * from "./${file.name}_pb.js";`);
    }
  }

  const module = schema.generateFile("reasons.ts");
  module.print("/** The parameters that each error reason comes with. */");
  module.print("export interface ReasonParameters {");
  for (const { name, parameters, meaning } of reasons) {
    const members = parameters.map((parameter) => `readonly ${parameter}: string`);
    module.print(`  /** ${meaning} */\n  ${name}: { ${members.join("; ")} };`);
  }
  module.print("}");
  module.print("/** The error reasons that the API documents. */");
  module.print("export type KnownReason = keyof ReasonParameters;");
}

runNodeJs(createEcmaScriptPlugin({ name: "entry-points", version: "1", generateTs: generate }));
