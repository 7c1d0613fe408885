/** Reads the server's OpenAPI document on standard input, and prints its schemas as TypeScript. */

import { json } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";

const { components } = await json(process.stdin);
// A property with a title would get a type of its own.
for (const { properties = {} } of Object.values(components.schemas)) {
  for (const property of Object.values(properties)) delete property.title;
}
const anyOf = Object.keys(components.schemas).map((name) => {
  return { $ref: `#/components/schemas/${name}` };
});

const types = await compile({ anyOf, components }, "AnyShape", {
  additionalProperties: false,
  bannerComment: "// Generated from the server's OpenAPI document by `make room`. Do not edit.",
});
process.stdout.write(types);
