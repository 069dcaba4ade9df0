// Checks the Gateway API objects in the list on standard input against their schemas.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";

const schemas = `${process.env.GATEWAY_SCHEMAS}/node_modules/@kubernetes-models/gateway-api/_schemas`;
const { items } = await json(process.stdin);

for (const kind of ["Gateway", "HTTPRoute"]) {
  const { validate } = await import(`${schemas}/IoK8sSigsGatewayApiApisV1${kind}.js`);
  const object = items.find((item) => item.kind === kind);
  assert(validate(object), `${kind}: ${JSON.stringify(validate.errors)}`);
  assert(!validate({ ...object, spec: { listeners: [{ port: "443" }], rules: [{ timeouts: 0 }] } }));
}
