import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const WEB = join(import.meta.dirname, "../..");
export const REPOSITORY = join(WEB, "../..");
const BINARY = process.env.CROUPIER_TEST_BINARY ?? join(REPOSITORY, "target/debug/croupier");

/** A real `croupier serve --sandbox` on a free loopback port. */
export class Server {
  url = "";
  /** It is printed just after `url`. */
  consoleUrl = "";
  readonly #data = mkdtempSync(join(tmpdir(), "croupier-web-"));
  #process: ChildProcess | undefined;

  /** Starts it, or starts it again on the same port and data. */
  async start(...flags: string[]): Promise<this> {
    const args = [
      ...["serve", "--sandbox", "--log", "error", "--data-dir", this.#data],
      ...["--listen", this.url ? new URL(this.url).host : "127.0.0.1:0"],
      ...["--tables-file", join(import.meta.dirname, "tables.toml")],
    ];
    if (!flags.includes("--games-file"))
      args.push("--games-file", join(import.meta.dirname, "games.toml"));
    const child = spawn(BINARY, [...args, ...flags], { stdio: ["ignore", "pipe", "inherit"] });
    this.#process = child;
    this.url = await new Promise((resolve, reject) => {
      child.stdout.on("data", (text: Buffer) => {
        const url = /http:\/\/[\d.:]+\d/.exec(text.toString());
        if (url) resolve(url[0]);
        this.consoleUrl = /^Console.* (http:\S+)/m.exec(text.toString())?.[1] ?? this.consoleUrl;
      });
      child.on("error", reject).on("exit", () => reject(new Error("the server did not start")));
    });
    return this;
  }

  /** Runs a command of `croupier`, and gives what it printed. It throws if the command fails. */
  run(...words: string[]): string {
    return execFileSync(BINARY, words).toString();
  }

  admin(...words: string[]): string {
    return this.run("admin", ...words, "--data-dir", this.#data);
  }

  async kill(): Promise<void> {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
    this.#process = undefined;
  }

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.#data, { recursive: true });
  }
}
