// Checks the custom objects in the list on standard input against their schemas.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";

const models = `${process.env.KUBERNETES_SCHEMAS}/node_modules/@kubernetes-models`;
const GATEWAY = "gateway-api/_schemas/IoK8sSigsGatewayApiApisV1";
const PROMETHEUS =
  "prometheus-operator/_schemas/ComGithubPrometheusOperatorPrometheusOperatorPkgApisMonitoringV1";
const WRONG = { listeners: [{ port: "443" }], rules: [{ timeouts: 0 }], podMetricsEndpoints: 0 };
const { items } = await json(process.stdin);

for (const [kind, prefix] of Object.entries({
  Gateway: GATEWAY,
  HTTPRoute: GATEWAY,
  PodMonitor: PROMETHEUS,
})) {
  const { validate } = await import(`${models}/${prefix}${kind}.js`);
  const object = items.find((item) => item.kind === kind);
  assert(validate(object), `${kind}: ${JSON.stringify(validate.errors)}`);
  assert(!validate({ ...object, spec: { ...object.spec, ...WRONG } }));
}
