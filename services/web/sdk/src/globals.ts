// Protobuf reads its schemas as it loads, and fails there without saying why. So this is checked
// first, and imports nothing.

const missing = ["TextEncoder", "TextDecoder"].filter((name) => !(name in globalThis));
if (missing.length > 0) {
  throw new Error(
    `this runtime has no ${missing.join(" or ")}: load a polyfill before @croupier/sdk`,
  );
}
