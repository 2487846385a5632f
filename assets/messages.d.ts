// The page's side of explorer/dashboard/messages.py.

export type ViewName = "explore" | "groups";

export type Message =
  | { action: "hello" | "cancel" | "compare" }
  | { action: "change"; values: Record<string, string>; serial: number; moving: boolean; brief: boolean }
  | { action: "download"; what: string }
  | { action: "uploaded"; keys: string[] }
  | { action: "remove_uploads"; key?: string };

export interface Field {
  kind: "text" | "select" | "check" | "checklist" | "segments";
  name: string;
  label: string;
  help: string;
  value: string;
  id?: string;
  placeholder?: string;
  options?: [string, string, boolean?][];
  chosen?: string[];
  instant?: boolean;
  also?: Record<string, string>;
  wide?: boolean;
  wanted?: boolean;
}

export interface Fieldset {
  title: string;
  fields: Field[];
}

export interface Problem {
  text: string;
  cap?: { name: string; value: string } | null;
}

export interface Upload {
  key: string;
  name: string;
  expires: number;
}

export interface Config {
  help: Record<string, string>;
  downloads: [string, string, string][];
  cohortDownloads: [string, string, string][];
  served: boolean;
  user: string | null;
  visit: string;
  takesUploads: boolean;
}

export interface Update {
  form: Fieldset[];
  status: { stage: string } | null;
  error: Problem | null;
  query: string;
  file: { name: string; content: ArrayBuffer };
  code: string;
  tab: ViewName;
  uploads: Upload[];
  unfinished: boolean;
  groups: Partial<Update>;
  toolbar: Field[];
  stale: boolean;
  remark: string;
}

/** Panel's side of a component. */
export interface Model {
  config: Config;
  document: { on_event(name: string, listener: () => void): void };
  get_child(name: string): HTMLElement;
  on(event: "msg:custom", listener: (message: Partial<Update>) => void): void;
  send_msg(message: { view: ViewName; message: Message }): void;
}
