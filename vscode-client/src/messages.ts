import * as vscode from "vscode";

export function showFailure(error: unknown): void {
  // In a notification, `[text](command:…)` becomes a link. A file's name must not.
  void vscode.window.showErrorMessage(messageOf(error).replaceAll("](", "] ("));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
