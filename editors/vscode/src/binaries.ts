// Shows a binary file as a text document, which is saved as a binary again.

import * as path from "node:path";
import * as vscode from "vscode";
import { run } from "./command";

export const SCHEME = "koine-binary";
const SUFFIX = ".mlir";

function textOf(binary: vscode.Uri): vscode.Uri {
  return binary.with({ scheme: SCHEME, path: binary.path + SUFFIX });
}

function binaryOf(text: vscode.Uri): vscode.Uri {
  const hasSuffix = text.path.endsWith(SUFFIX);
  return text.with({ scheme: "file", path: hasSuffix ? text.path.slice(0, -SUFFIX.length) : text.path });
}

function isBytecode(file: string): boolean {
  return path.extname(file).toLowerCase() === ".mlirbc";
}

/** Each binary file, under its own name and `.mlir`. */
export class BinariesAsText implements vscode.FileSystemProvider {
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const file = binaryOf(uri).fsPath;
    // Bytecode holds locations, which a text without them would lose.
    const flags = isBytecode(file) ? ["--mlir-print-debuginfo"] : [];
    return run(["translate", file, "--to=mlir", "--allow-unregistered-dialect", ...flags], path.dirname(file));
  }

  /** The command leaves the old file if the text has an error, and the editor then keeps the text unsaved. */
  async writeFile(uri: vscode.Uri, text: Uint8Array): Promise<void> {
    const file = binaryOf(uri).fsPath;
    await run(["translate", "--from=mlir", "--allow-unregistered-dialect", "-o", file], path.dirname(file), text);
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    return vscode.workspace.fs.stat(binaryOf(uri));
  }

  watch(uri: vscode.Uri): vscode.Disposable {
    const binary = binaryOf(uri);
    const folder = vscode.Uri.joinPath(binary, "..");
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, "*"));
    const forward = (changed: vscode.Uri) => {
      if (changed.path === binary.path) {
        this.changes.fire([{ type: vscode.FileChangeType.Changed, uri }]);
      }
    };
    watcher.onDidChange(forward);
    watcher.onDidCreate(forward);
    return watcher;
  }

  readDirectory(): [string, vscode.FileType][] {
    return [];
  }

  createDirectory(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  delete(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  rename(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }
}

/** VS Code gives a binary file only to a custom editor. This one opens the text in its place. */
export class OpenAsText implements vscode.CustomReadonlyEditorProvider {
  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose() {} };
  }

  resolveCustomEditor(binary: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    // The panel cannot be closed while it is being opened, and an error thrown here would be shown without its reason.
    setTimeout(async () => {
      try {
        await showAsText(binary.uri, panel.viewColumn);
      } catch (error) {
        void vscode.window.showErrorMessage((error as Error).message);
      }
      panel.dispose();
    });
  }
}

async function showAsText(binary: vscode.Uri, viewColumn?: vscode.ViewColumn): Promise<void> {
  if (binary.scheme !== "file") {
    throw new Error("Only a binary on disk can be shown as text.");
  }
  const text = await vscode.workspace.openTextDocument(textOf(binary));
  await vscode.window.showTextDocument(text, { viewColumn, preview: false });
}
