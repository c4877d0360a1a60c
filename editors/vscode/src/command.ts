// The `koine` command that the settings name.

import { execFile } from "node:child_process";
import * as path from "node:path";
import { workspace } from "vscode";

export const PATH_SETTING = "koine.path";

/** The most text that one binary may stand for. */
const MOST_OUTPUT_BYTES = 256 << 20;

export function program(): string {
  const chosen = workspace.getConfiguration().get<string>(PATH_SETTING) || "koine";
  const folder = workspace.workspaceFolders?.[0];
  const isOnPath = path.basename(chosen) === chosen;
  return isOnPath || !folder ? chosen : path.resolve(folder.uri.fsPath, chosen);
}

export function cannotStart(): string {
  return `\`${program()}\` cannot be run. Install Koine, or set \`${PATH_SETTING}\`.`;
}

/** Runs it in `folder`, where it finds the project's settings, and gives what it prints. */
export function run(words: string[], folder: string, input?: Uint8Array): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { cwd: folder, encoding: "buffer", maxBuffer: MOST_OUTPUT_BYTES } as const;
    const child = execFile(program(), words, options, (error, stdout, stderr) => {
      if (!error) {
        resolve(stdout);
      } else if (error.code === "ENOENT" || error.code === "EACCES") {
        reject(new Error(cannotStart()));
      } else {
        reject(new Error(stderr.toString().trim() || error.message));
      }
    });
    // A command that ends early has its reason on standard error.
    child.stdin?.on("error", () => {});
    child.stdin?.end(input);
  });
}
