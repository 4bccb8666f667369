import * as vscode from "vscode";

/** In a notification, `[text](command:…)` becomes a link. A file's name must not. */
export function inert(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function showFailure(error: unknown): void {
  void vscode.window.showErrorMessage(inert(error instanceof Error ? error.message : String(error)));
}
