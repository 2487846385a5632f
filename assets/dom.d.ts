type Child = Node | string | number | false | null | undefined | Child[];
type Tag<Selector> = Selector extends `${infer Name}.${string}` ? Name : Selector;
type Made<Selector> =
  Tag<Selector> extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag<Selector>] : HTMLElement;

export function h<Selector extends string>(
  selector: Selector,
  attributes?: Record<string, unknown>,
  ...children: Child[]
): Made<Selector>;
export function fill(element: Element, ...children: Child[]): void;
export function button(
  label: string,
  help: string,
  onclick: () => void,
  pressed?: boolean,
): HTMLButtonElement;
export function save(name: string, content: BlobPart): void;
