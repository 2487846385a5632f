import type { Store } from "./store.js";

export function page(
  store: Store,
  parts: { side: HTMLElement; tabs: HTMLElement; actions: (HTMLElement | null)[] },
): { element: HTMLElement; explore: HTMLElement };
