// Bundle the client into out/, or the folder given, beside the licences of the packages that went in.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";
import { build } from "esbuild";

const outdir = argv[2] ?? "out";
const common = { outdir, bundle: true, minify: true, target: "es2022", logLevel: "warning" };

await build({ ...common, entryPoints: ["src/webview/review.ts", "src/webview/review.css"] });
const { metafile } = await build({
  ...common,
  entryPoints: ["src/extension.ts"],
  platform: "node",
  external: ["vscode"],
  keepNames: true,
  metafile: true,
});

// The server checks and completes routines.json, so VS Code is given only the schema's descriptions.
// With the whole schema it would report each fault, and suggest each key, a second time.
const routines = JSON.parse(readFileSync("schemas/routines.schema.json", "utf8"));
// On these two keys the server's hover needs the room, for the routine's memory.
for (const key of ["name", "id"]) delete routines.$defs.Definition.properties[key];
writeFileSync(join(outdir, "routines.hints.json"), JSON.stringify(descriptionsOf(routines)));

const packages = Object.keys(metafile.inputs).flatMap(
  (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
);
const licences = [...new Set(packages)].map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, file), "utf8")}`;
});
writeFileSync(join(outdir, "THIRD_PARTY_LICENSES.txt"), licences.join(`\n${"-".repeat(80)}\n\n`));

function descriptionsOf(schema) {
  const { description, $ref, $defs, properties, items, allOf, if: condition, then } = schema;
  const each = (named) =>
    named && Object.fromEntries(Object.entries(named).map(([name, part]) => [name, descriptionsOf(part)]));
  return {
    doNotSuggest: true,
    description,
    $ref,
    $defs: each($defs),
    properties: each(properties),
    items: items && descriptionsOf(items),
    allOf: allOf?.map(descriptionsOf),
    // VS Code would suggest a `const` as a value.
    if: condition && {
      ...condition,
      properties: { kind: { pattern: `^${condition.properties.kind.const}$` } },
    },
    then: then && descriptionsOf(then),
  };
}
