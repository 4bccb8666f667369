// The review of a split: a page that lists the blocks, the diff, and the request to apply it.

import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import { messageOf, showFailure } from "./messages";
import { open } from "./opening";
import type { Pages } from "./pages";
import type { Decision, Preview } from "./protocol";
import type { FromPage, SavedReview, ToPage } from "./reviewMessages";
import type { Server } from "./server";
import { closeRestoredDiffs, SplitDiff } from "./splitDiff";

const VIEW_TYPE = "onehome.split";
/** By the URI of the file under review. */
const panels = new Map<string, vscode.WebviewPanel>();

export function reviewSplit(path: string, server: Server, pages: Pages, extensionUri: vscode.Uri): void {
  const begun = panels.get(vscode.Uri.file(path).toString());
  if (begun) {
    begun.reveal();
    return;
  }
  const options = { enableFindWidget: true, retainContextWhenHidden: true };
  const title = `Split ${basename(path)}`;
  const panel = vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Active, options);
  new Review(panel, path, server, pages, extensionUri);
}

/** Bring back the reviews that were open when the window was reloaded. Each page has kept its choices. */
export function restoreReviews(server: Server, pages: Pages, extensionUri: vscode.Uri): vscode.Disposable {
  closeRestoredDiffs().catch(showFailure);
  return vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel, saved?: SavedReview) => {
      if (saved) new Review(panel, saved.path, server, pages, extensionUri);
      else panel.dispose();
      return Promise.resolve();
    },
  });
}

class Review {
  private readonly diff: SplitDiff;
  /** The file that is split. It differs from `path` if that is a plan. */
  private source: string;
  private closed = false;
  /** The choices on the page. Answers about earlier ones are dropped. */
  private latest: Decision | undefined;
  private previewing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly path: string,
    private readonly server: Server,
    pages: Pages,
    extensionUri: vscode.Uri,
  ) {
    const key = vscode.Uri.file(path).toString();
    const assets = vscode.Uri.joinPath(extensionUri, "out");
    panels.get(key)?.dispose();
    panels.set(key, panel);
    this.source = path;
    this.diff = new SplitDiff(path, pages);
    this.panel.webview.options = { enableScripts: true, localResourceRoots: [assets] };
    this.panel.iconPath = vscode.Uri.joinPath(assets, "../media/icon.png");
    this.panel.webview.html = shell(this.panel.webview, assets);
    const listeners = vscode.Disposable.from(
      this.panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      this.panel.onDidChangeViewState(() => this.previewAgain()),
      server.onDidChange(() => this.previewAgain()),
      this.diff,
    );
    this.panel.onDidDispose(() => {
      panels.delete(key);
      this.closed = true;
      this.latest = undefined;
      listeners.dispose();
    });
  }

  /** An agent may rewrite the file while it is under review, and the page must then say so. */
  private previewAgain(): void {
    if (this.latest && (this.panel.visible || this.diff.isVisible))
      this.receive({ kind: "preview", decision: { ...this.latest } });
  }

  private receive(message: FromPage): void {
    this.answer(message).catch((error: unknown) => this.complain(messageOf(error)));
  }

  private async answer(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "propose": {
        this.latest = undefined;
        const proposal = await this.server.execute("onehome.proposeSplit", { path: this.path });
        if ("refusal" in proposal) {
          this.complain(proposal.refusal);
        } else {
          this.source = proposal.path;
          this.tell({ kind: "proposal", proposal });
        }
        return;
      }
      case "reveal": {
        const selection = new vscode.Range(message.first, 0, message.last + 1, 0);
        return open(this.source, { selection, viewColumn: vscode.ViewColumn.Beside });
      }
      case "preview":
        await this.preview(message.decision);
        return;
      case "diff": {
        const preview = await this.preview(message.decision, { always: true });
        return preview && this.diff.show(preview);
      }
      case "apply":
        return this.apply(message.decision);
    }
  }

  /** One at a time, since each plans the whole split. Those overtaken while they wait are dropped. */
  private preview(decision: Decision, { always = false } = {}): Promise<Preview | undefined> {
    this.latest = decision;
    const run = async () => {
      if (decision !== this.latest && !always) return undefined;
      const answer = await this.server.execute("onehome.previewSplit", decision);
      if (decision === this.latest) {
        if ("refusal" in answer) this.complain(answer.refusal);
        else this.tell({ kind: "result", linesLeft: answer.linesLeft, budget: answer.budget });
        await ("refusal" in answer ? this.diff.close() : this.diff.follow(answer));
      }
      return "refusal" in answer ? undefined : answer;
    };
    return (this.previewing = this.previewing.then(run, run));
  }

  private async apply(decision: Decision): Promise<void> {
    this.latest = undefined;
    const outcome = await this.server.execute("onehome.applySplit", decision);
    if (!outcome.done) {
      // The server has said why. The choices are kept for another try.
      this.receive({ kind: "preview", decision });
      return;
    }
    await this.diff.close();
    this.panel.dispose();
    await open(this.source);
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
