// Fills in a runc configuration from an image, as restricted as the manifests' pods, but on the
// host's loopback.
import { readFileSync, realpathSync, writeFileSync } from "node:fs";

const [file, image, ...args] = process.argv.slice(2);
const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const { Entrypoint, Env, User, Volumes } = read(`${image}.json`).OCIv1.config;
const [uid, gid] = User.split(":").map(Number);

const spec = read(file);
spec.root = { path: realpathSync(image), readonly: true };
Object.assign(spec.process, {
  args: [...Entrypoint, ...args],
  env: Env,
  user: { uid, gid },
  capabilities: {},
  noNewPrivileges: true,
  terminal: false,
});
spec.linux.namespaces = spec.linux.namespaces.filter(({ type }) => type !== "network");
spec.mounts.push({ destination: "/etc/hosts", source: "/etc/hosts", options: ["bind", "ro"] });
for (const destination of Object.keys(Volumes ?? {})) {
  spec.mounts.push({ destination, source: spec.root.path + destination, options: ["bind", "rw"] });
}
writeFileSync(file, JSON.stringify(spec));
