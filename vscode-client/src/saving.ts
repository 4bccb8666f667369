import * as vscode from "vscode";

/**
 * Save exactly the text that is in the buffer.
 *
 * `TextDocument.save` would run formatters, after which undo could not restore every byte. The one save
 * that skips them works on the active editor, so the document is brought forward for that moment.
 */
export async function saveAsItIs(uri: vscode.Uri): Promise<boolean> {
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
  if (!document?.isDirty) return document !== undefined;
  const before = vscode.window.activeTextEditor;
  const visible = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  if (before?.document !== document) await vscode.window.showTextDocument(document, visible?.viewColumn);
  if (vscode.window.activeTextEditor?.document !== document) return false;
  await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
  if (before?.viewColumn && before.document !== document) {
    await vscode.window.showTextDocument(before.document, before.viewColumn);
  }
  return !(document.isDirty as boolean);
}
