// The page's side of explorer/dashboard/messages.py.

export type ViewName = "explore" | "groups" | "map";

export type Message =
  | { action: "hello" | "cancel" | "compare" | "enter" | "ping" | "compare_slides" }
  | { action: "look"; window: Box; side: number }
  | { action: "open"; name: string }
  | { action: "change"; values: Record<string, string>; serial: number; moving: boolean; brief: boolean }
  | { action: "download"; what: string; layout?: Layout }
  | { action: "uploaded"; keys: string[]; replacing: Record<string, string> }
  | { action: "remove_uploads"; key?: string };

export interface Layout {
  panels: string[] | null;
  titles: Record<string, string>;
  width: number;
  lines: boolean;
  loops: boolean;
  window?: Box | null;
}

/** One that runs along an axis has that `axis`. */
export interface Line {
  point: number[];
  weights: number[];
  bars: number[][] | null;
  axis?: number;
}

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
  cap?: { label: string; name: string; value: string } | null;
  again?: boolean;
}

export interface Pin {
  point: number[];
  weights: number[] | null;
  direction: "weighted" | "horizontal" | "vertical";
}

export interface Upload {
  key: string;
  name: string;
  expires: number;
}

export type Box = number[][];
/** Each polygon's rings, the outer one first. */
export type Polygons = number[][][][];
/** A cell type, its cells in a loop, their share of those, and its share of the slide. */
export type Share = [string, number, number, number];

export interface Theme {
  ink: string;
  muted: string;
  accent: string;
  highlight: string;
  others: string;
  complex: string;
  signs: string[];
  structures: Record<string, string>;
  values: string[];
  series: string[];
  sequential: string[];
  diverging: string[];
}

export interface Picture {
  x: Float64Array;
  y: Float64Array;
  labels: string[];
  functions: { name: string; axis: number; values: Float64Array }[];
  shape: number[] | null;
  depth: number;
  edges: Int32Array | null;
  caption: string;
  scaled: boolean;
  toScale: boolean;
  downward: boolean;
  unit: string;
  flat: boolean;
  complex: "rips" | "degree" | "discs" | null;
  others: { name: string; x: Float64Array; y: Float64Array }[];
  regions: { inside?: Polygons; outside?: Polygons };
}

export interface Study {
  data: Picture | null;
  noData: string;
  presentation: object | null;
  signs: number[];
  names: string[];
  degree: number;
  firstEnding: number;
  testable: boolean;
  /** Whether its points were chosen among other cells, and whether those have types. */
  hasType: boolean;
  hasTypes: boolean;
  differentiable: boolean;
  copySuffix: string | null;
}

/** Values on it run with the second axis fastest. */
export interface Grid {
  box: Box;
  shape: number[];
  weights: number[];
}

export interface Trial extends Grid, Record<"expected" | "excess" | "lower" | "upper", Float32Array> {
  verdict: string;
  null: string;
  nulls: string[];
  simulations: number;
  significant: boolean;
  side: Int8Array;
  simulated: Picture | null;
}

export interface Feature {
  present: Uint8Array | null;
  vertices?: Int32Array;
  edges?: Int32Array;
}

export interface Loop {
  number: number;
  bar: number[];
  birth: number[];
  death: number[];
  height: number;
  area: number;
  capped: boolean;
  cells: number;
  shares: Share[];
  vertices: Int32Array;
}

export interface Structure {
  number: number;
  kind: string;
  degree: number;
  centre: number[];
  area: number;
  cells: number;
  p: number;
  isCut: boolean;
  hasRim: boolean;
  shares: Share[];
  polygons: Polygons;
}

export interface Gallery {
  name: string;
  column: string;
  group: string | null;
  total: number;
  /** That which a slide's `where` is for. */
  setting: string;
  slides: { name: string; where: string; group: string; cells: number; picture: ArrayBuffer }[];
  key: string[][];
  moreKeys: number;
}

export interface Tiles extends Grid {
  names: string[];
  counts: number[];
  faults: string[];
  caption?: string;
  polygons: Polygons[];
  /** What is coloured of tiles that overlap. */
  cores: Polygons[] | null;
  values: Float32Array;
  expected: Float32Array | null;
  k: number;
  labels: string[];
  data: Picture;
  notes: string[];
  copySuffix: string | null;
}

export interface Patch {
  content: ArrayBuffer;
  box: Box;
}

export interface Config {
  theme: Theme;
  mapDownloads: [string, string, string][];
  loopDownloads: [string, string, string][];
  structureDownloads: [string, string, string][];
  help: Record<string, string>;
  tour: string[][];
  downloads: [string, string, string][];
  cohortDownloads: [string, string, string][];
  pairDownloads: [string, string, string][];
  precomputed?: string;
  served: boolean;
  address: string;
  firstView: string | null;
  user: string | null;
  visit: string;
  takesUploads: boolean;
}

export interface Update {
  form: Fieldset[];
  status: { stage: string } | null;
  error: Problem | null;
  address: string;
  pong: boolean;
  file: { name: string; content: ArrayBuffer };
  code: string;
  tab: ViewName;
  uploads: Upload[];
  unfinished: boolean;
  coarsens: boolean;
  rest: Float32Array[] | null;
  loading: boolean;
  studies: Study[];
  frame: Grid & { k: number; pair: number[] };
  preview: {
    picture: ArrayBuffer;
    caption: string;
    panels: string[][];
    chosen: string[];
    switches: ("lines" | "loops")[];
  };
  summands: {
    layer: string;
    total: number;
    ends?: Float64Array;
    counts?: Int32Array;
    error?: number;
    shapes?: { polygons: Polygons; area: number; point: number[]; k: number }[];
  } | null;
  gallery: Gallery | null;
  structures: { simulations: number; verdict: string; found: Structure[] } | null;
  placements: {
    weights: number[];
    found: { number: number; point: number[] | null; k: number; zoom: Box | null }[];
  } | null;
  types: {
    x: Float32Array;
    y: Float32Array;
    codes: Uint8Array;
    chosen: Uint8Array;
    kinds: { name: string; count: number; colour: string }[];
  } | null;
  chance: Trial | null;
  loops: { point: number[]; weights: number[]; found: Loop[] } | null;
  influence: { name: string; values: Float64Array } | null;
  image: {
    name: string;
    channels: string[];
    colours: string[];
    chosen: string[];
    /** The name and colour of each channel on show, if it needs saying. */
    key: string[][];
    frame: string;
    note: string;
  } | null;
  overview: Patch | null;
  detail: Patch | null;
  map: Partial<Update>;
  tiles: Tiles | null;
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
