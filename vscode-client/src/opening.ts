import * as vscode from "vscode";

/** Not `showTextDocument`, after which the server would see the file as open for minutes after its tab closes. */
export async function open(path: string, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), options);
}
