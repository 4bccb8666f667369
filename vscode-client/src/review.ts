// The review of a split: a page that lists the blocks, the diff, and the request to apply it.

import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Pages } from "./pages";
import type { Decision, Preview } from "./protocol";
import type { FromPage, ToPage } from "./reviewMessages";
import type { Server } from "./server";

const reviews = new Map<string, Review>();

export function reviewSplit(path: string, server: Server, pages: Pages, extensionUri: vscode.Uri): void {
  const key = vscode.Uri.file(path).toString();
  const open = reviews.get(key);
  if (open) {
    open.panel.reveal();
    return;
  }
  const review = new Review(path, server, pages, vscode.Uri.joinPath(extensionUri, "out"));
  reviews.set(key, review);
  review.panel.onDidDispose(() => reviews.delete(key));
}

class Review {
  readonly panel: vscode.WebviewPanel;
  private closed = false;
  /** The choices on the page. Answers about earlier ones are dropped. */
  private latest: Decision | undefined;
  private work = Promise.resolve();

  constructor(
    private readonly path: string,
    private readonly server: Server,
    private readonly pages: Pages,
    assets: vscode.Uri,
  ) {
    this.panel = vscode.window.createWebviewPanel(
      "onehome.split",
      `Split ${basename(path)}`,
      vscode.ViewColumn.Active,
      {
        enableScripts: true,
        enableFindWidget: true,
        retainContextWhenHidden: true,
        localResourceRoots: [assets],
      },
    );
    this.panel.iconPath = vscode.Uri.joinPath(assets, "../media/icon.png");
    this.panel.webview.html = shell(this.panel.webview, assets);
    const listeners = vscode.Disposable.from(
      this.panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      this.panel.onDidChangeViewState(() => this.previewAgain()),
      server.onDidChange(() => this.previewAgain()),
    );
    this.panel.onDidDispose(() => {
      this.closed = true;
      listeners.dispose();
    });
  }

  /** An agent may rewrite the file while it is under review, and the page must then say so. */
  private previewAgain(): void {
    if (this.latest && this.panel.visible) this.receive({ kind: "preview", decision: { ...this.latest } });
  }

  private receive(message: FromPage): void {
    if (message.kind !== "reveal") this.latest = "decision" in message ? message.decision : undefined;
    this.work = this.work
      .then(() => (this.closed ? undefined : this.answer(message)))
      .catch((error: unknown) => this.complain(error instanceof Error ? error.message : String(error)));
  }

  private async answer(message: FromPage): Promise<void> {
    if (message.kind === "propose") {
      const proposal = await this.server.execute("onehome.proposeSplit", { path: this.path });
      if ("refusal" in proposal) this.complain(proposal.refusal);
      else this.tell({ kind: "proposal", proposal });
    } else if (message.kind === "reveal") {
      const selection = new vscode.Range(message.first, 0, message.last + 1, 0);
      await vscode.window.showTextDocument(vscode.Uri.file(this.path), {
        selection,
        viewColumn: vscode.ViewColumn.Beside,
      });
    } else if (message.kind === "apply") {
      await this.apply(message.decision);
    } else if (message.kind === "diff" || message.decision === this.latest) {
      const preview = await this.server.execute("onehome.previewSplit", message.decision);
      if ("refusal" in preview) this.complain(preview.refusal);
      else if (message.kind === "diff") await this.showDiff(preview);
      if ("linesLeft" in preview && message.decision === this.latest)
        this.tell({ kind: "result", linesLeft: preview.linesLeft });
    }
  }

  private async apply(decision: Decision): Promise<void> {
    // Open, so that the change is one step of the editor's own undo.
    const document = await vscode.workspace.openTextDocument(this.path);
    const outcome = await this.server.execute("onehome.applySplit", decision);
    if (!outcome.done) {
      // The server has said why. The choices are kept for another try.
      this.receive({ kind: "preview", decision });
      return;
    }
    const diffs = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter((tab) => tab.label.startsWith(this.diffTitle));
    this.panel.dispose();
    await vscode.window.tabGroups.close(diffs);
    await vscode.window.showTextDocument(document);
  }

  private get diffTitle(): string {
    return `Split of ${basename(this.path)}: preview`;
  }

  private async showDiff({ files }: Preview): Promise<void> {
    const resources = files.map(({ path, name, before, after }) => [
      vscode.Uri.file(path),
      before === null ? undefined : this.pages.put(name, before, "before"),
      this.pages.put(name, after, "after"),
    ]);
    await vscode.commands.executeCommand("vscode.changes", this.diffTitle, resources);
  }

  private complain(message: string): void {
    this.tell({ kind: "problem", message });
  }

  private tell(message: ToPage): void {
    if (!this.closed) void this.panel.webview.postMessage(message);
  }
}

/** It holds none of the user's text: the script adds that, as text nodes. */
function shell(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
    <link rel="stylesheet" href="${asset("review.css")}">
  </head>
  <body><script nonce="${nonce}" src="${asset("review.js")}"></script></body>
</html>`;
}
