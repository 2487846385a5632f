import type { Store } from "../store.js";

export function statusView(store: Store, counted?: boolean): { element: HTMLElement };
