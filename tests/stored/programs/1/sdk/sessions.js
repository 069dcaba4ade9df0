import { Casino } from "@croupier/sdk";

/** @type {Map<string, string | undefined>} */
const keychain = new Map();
const options = {
  url: "http://127.0.0.1:7777",
  tokenStore: {
    load: async () => keychain.get("casino"),
    save: async (/** @type {string | undefined} */ token) => void keychain.set("casino", token),
  },
};

const casino = new Casino(options);
await casino.session.playAsGuest();
await casino.session.register("Example", "correct horse"); // A guest keeps their chips and seats.

const nextLaunch = new Casino(options);
console.log((await nextLaunch.session.resume())?.name); // prints "Example"
