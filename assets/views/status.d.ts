import type { Problem } from "../messages.js";
import type { Store } from "../store.js";

export function statusView(store: Store, counted?: boolean): { element: HTMLElement };
export function againButton(store: Store, error: Problem | null): HTMLElement | false | undefined;
