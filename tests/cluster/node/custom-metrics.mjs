// Stands in for Prometheus and its adapter: serves the custom metrics API by scraping the pods.
//
//   node custom-metrics.mjs CERTIFICATE KEY
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { promisify } from "node:util";

const API = "custom.metrics.k8s.io/v1beta2";
const QUERY = /^\/apis\/[^/]+\/[^/]+\/namespaces\/([\w-]+)\/pods\/\*\/(\w+)$/;

async function scrape({ metadata: { name, namespace }, status }, metric) {
  const page = await fetch(`http://${status.podIP}:9090/metrics`, {
    signal: AbortSignal.timeout(2000),
  });
  const [, value] = new RegExp(`^${metric} (.*)$`, "m").exec(await page.text());
  return {
    describedObject: { apiVersion: "v1", kind: "Pod", name, namespace },
    metric: { name: metric },
    timestamp: new Date().toISOString(),
    value,
  };
}

async function answer(url) {
  if (url.pathname === `/apis/${API}`) {
    const resource = { name: "pods/*", namespaced: true, kind: "MetricValueList", verbs: ["get"] };
    return { kind: "APIResourceList", apiVersion: "v1", groupVersion: API, resources: [resource] };
  }
  const [, namespace, metric] = QUERY.exec(decodeURIComponent(url.pathname));
  const selector = url.searchParams.get("labelSelector");
  const list = ["get", "pods", `--namespace=${namespace}`, `--selector=${selector}`, "-ojson"];
  const pods = JSON.parse((await promisify(execFile)("kubectl", list)).stdout).items;
  const scrapes = await Promise.allSettled(pods.map((pod) => scrape(pod, metric)));
  const items = scrapes.flatMap(({ value }) => value ?? []);
  return { kind: "MetricValueList", apiVersion: API, metadata: {}, items };
}

const [cert, key] = process.argv.slice(2).map((file) => readFileSync(file));
createServer({ cert, key }, (request, response) => {
  answer(new URL(request.url, "https://node")).then(
    (body) => response.setHeader("content-type", "application/json").end(JSON.stringify(body)),
    () => response.writeHead(404).end(),
  );
}).listen(6444);
