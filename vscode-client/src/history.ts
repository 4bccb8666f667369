// The changes that onehome has made: a list from which one is undone, and the text of one.

import * as vscode from "vscode";
import type { Pages } from "./pages";
import type { ChangePlace, LoggedChange } from "./protocol";
import type { Server } from "./server";

type Row = vscode.QuickPickItem & { change: LoggedChange };

const SHOW_TEXT = { iconPath: new vscode.ThemeIcon("diff"), tooltip: "Show Text" };
const ICONS = { started: "sync", interrupted: "warning", done: "check", undone: "discard" };

/** Show the text of the change that `place` names, or else the list. */
export async function showHistory(server: Server, pages: Pages, place: ChangePlace): Promise<void> {
  const { changes } = await server.execute("onehome.log", place);
  if (!changes) return; // the server has said why
  const [first] = changes;
  if (!first) {
    void vscode.window.showInformationMessage("onehome has made no changes in this workspace.");
  } else if (place.change) {
    const page = pages.put(`Change ${first.id}.diff`, `${first.summary}\n\n${first.diff ?? ""}\n`);
    await vscode.window.showTextDocument(page, { preview: true });
  } else {
    const chosen = await choose(changes);
    if (chosen?.undo) await server.execute("onehome.undo", { ...place, change: chosen.id });
    else if (chosen) await showHistory(server, pages, { ...place, change: chosen.id });
  }
}

function choose(changes: LoggedChange[]): Promise<{ id: string; undo: boolean } | undefined> {
  const list = vscode.window.createQuickPick<Row>();
  list.placeholder = "The change to undo. Later changes are kept.";
  list.matchOnDescription = list.matchOnDetail = true;
  list.items = changes.map(row);
  // As with "Undo Last Move", Enter takes the latest change that stands, and never an undo by accident.
  list.activeItems = list.items
    .filter(({ change }) => change.state !== "undone" && change.kind !== "undo")
    .slice(0, 1);
  return new Promise<{ id: string; undo: boolean } | undefined>((resolve) => {
    list.onDidAccept(() => {
      const change = list.selectedItems[0]?.change;
      if (change) resolve({ id: change.id, undo: change.state !== "undone" });
    });
    list.onDidTriggerItemButton(({ item }) => resolve({ id: item.change.id, undo: false }));
    list.onDidHide(() => resolve(undefined));
    list.show();
  }).finally(() => list.dispose());
}

function row(change: LoggedChange): Row {
  const style = { dateStyle: "medium", timeStyle: "short" } as const;
  const time = new Date(change.time).toLocaleString(vscode.env.language, style);
  return {
    label: asText(change.summary),
    description: change.state === "done" ? "" : change.state,
    detail: asText([time, change.id, change.files.join(", ")].filter(Boolean).join(" · ")),
    iconPath: new vscode.ThemeIcon(ICONS[change.state]),
    buttons: [SHOW_TEXT],
    change,
  };
}

/** In a list, `$(name)` would become an icon. */
function asText(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}
