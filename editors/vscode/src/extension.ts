// Starts the language server, and has binary files open as text.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { BinariesAsText, OpenAsText, SCHEME } from "./binaries";
import { PATH_SETTING, cannotStart, program } from "./command";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  // Any of these may define a project's dialects.
  const projectFiles = vscode.workspace.createFileSystemWatcher("**/{koine.toml,*.mlir,*.irdl}");
  const log = vscode.window.createOutputChannel("Koine", { log: true });
  const restart = () => restartServer(projectFiles, log);
  context.subscriptions.push(
    projectFiles,
    log,
    vscode.workspace.registerFileSystemProvider(SCHEME, new BinariesAsText(), { isCaseSensitive: true }),
    vscode.window.registerCustomEditorProvider("koine.binary", new OpenAsText()),
    vscode.commands.registerCommand("koine.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) {
        void restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.stop();
  }
}

async function restartServer(projectFiles: vscode.FileSystemWatcher, log: vscode.LogOutputChannel): Promise<void> {
  await deactivate();
  client = new LanguageClient(
    "koine",
    "Koine",
    { command: program(), args: ["lsp"] },
    { documentSelector: [{ language: "mlir" }], synchronize: { fileEvents: projectFiles }, outputChannel: log },
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(cannotStart());
  }
}
