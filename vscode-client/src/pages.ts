// Read-only documents that exist only in memory: a rule's manual, the brief, the sides of a diff.

import * as vscode from "vscode";

const SCHEME = "onehome";
/** Plain text that wraps: see `configurationDefaults` in package.json. */
const WRAPPED_TEXT = "onehome-text";

export class Pages implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;

  register(): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
  }

  /** `variant` tells apart pages that are shown under one name. */
  put(name: string, text: string, variant = ""): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: "/" + name, query: variant });
    this.texts.set(uri.toString(), text);
    this.changes.fire(uri);
    return uri;
  }

  /** As plain text, since it quotes the user's files: no image loads and no link is followed. */
  async showText(name: string, text: string, viewColumn?: vscode.ViewColumn): Promise<void> {
    const page = await vscode.workspace.openTextDocument(this.put(name, text));
    const wrapped = await vscode.languages.setTextDocumentLanguage(page, WRAPPED_TEXT);
    await vscode.window.showTextDocument(wrapped, { preview: true, viewColumn });
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    // The preview of a manual is restored with the window, when this map is empty.
    return this.texts.get(uri.toString()) ?? "This page is from an earlier run. Open it again.";
  }
}
