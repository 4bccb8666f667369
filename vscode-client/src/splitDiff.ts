// The diff of a split under review. It always shows the choices that are on the review's page.

import { basename } from "node:path";
import * as vscode from "vscode";
import { showFailure } from "./messages";
import type { Pages } from "./pages";
import type { Preview } from "./protocol";

const ANY_TITLE = /^Split of .+: preview/;

/** VS Code restores a diff with its window, but its texts are gone. The review can show it again. */
export async function closeRestoredDiffs(): Promise<void> {
  await vscode.window.tabGroups.close(allTabs().filter((tab) => ANY_TITLE.test(tab.label)));
}

export class SplitDiff implements vscode.Disposable {
  private readonly title: string;
  /** The files that the open diff lists, which VS Code cannot change. */
  private listed = "";
  private latest: Preview | undefined;
  private readonly listener = vscode.window.tabGroups.onDidChangeTabs(() => {
    this.reopenIfOutdated().catch(showFailure);
  });

  constructor(
    path: string,
    private readonly pages: Pages,
  ) {
    this.title = `Split of ${basename(path)}: preview`;
  }

  get isVisible(): boolean {
    return this.tabs.some((tab) => tab.isActive);
  }

  async show(preview: Preview): Promise<void> {
    this.latest = preview;
    this.listed = filesOf(preview);
    await this.close();
    await vscode.commands.executeCommand("vscode.changes", this.title, this.put(preview));
  }

  /** Bring the diff up to date, if it is open. */
  async follow(preview: Preview): Promise<void> {
    if (!this.tabs.length) return;
    if (!preview.files.length) return this.close();
    this.latest = preview;
    this.put(preview);
    await this.reopenIfOutdated();
  }

  async close(): Promise<void> {
    await vscode.window.tabGroups.close(this.tabs);
  }

  dispose(): void {
    this.listener.dispose();
    this.close().catch(showFailure);
  }

  /** Opening a diff takes the focus, so one beside the page is closed, and a hidden one waits its turn. */
  private async reopenIfOutdated(): Promise<void> {
    if (!this.latest || !this.isVisible || filesOf(this.latest) === this.listed) return;
    const hasFocus = this.tabs.some((tab) => tab.isActive && tab.group.isActive);
    await (hasFocus ? this.show(this.latest) : this.close());
  }

  private get tabs(): vscode.Tab[] {
    return allTabs().filter((tab) => tab.label.startsWith(this.title));
  }

  private put({ files }: Preview): (vscode.Uri | undefined)[][] {
    return files.map(({ path, name, before, after }) => [
      vscode.Uri.file(path),
      before === null ? undefined : this.pages.put(name, before, "before"),
      this.pages.put(name, after, "after"),
    ]);
  }
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

function filesOf({ files }: Preview): string {
  return JSON.stringify(files.map(({ path, before }) => [path, before === null]));
}
