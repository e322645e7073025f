// The server's JSON API, as /api/openapi.json describes it.

export type Triple = [number, number, number];

export interface Model {
  id: string;
  name: string;
  /** As the command line prints it. An upload has none. */
  path: string | null;
  absolute_path: string | null;
  folder: string | null;
  format: string;
  bytes: number;
  /** A picture has none. */
  geometry: Geometry | null;
  thumbnail: string;
}

export interface Geometry {
  triangles: number;
  extents: Triple;
  unit: string | null;
  up: "y" | "z";
  part: boolean;
}

export interface Tally {
  name: string;
  models: number;
}

export interface Progress {
  doing: string;
  done: number;
  total: number;
}

export interface Status {
  name: string;
  path: string;
  generation: number;
  models: number;
  skipped: number;
  formats: Tally[];
  descriptor: string;
  descriptors: Tally[];
  progress: Progress | null;
  error: string | null;
  max_upload_bytes: number;
}

export interface Page<Item> {
  total: number;
  offset: number;
  items: Item[];
}

export interface Hit {
  rank: number;
  distance: number;
  model: Model;
}

export interface Ranking {
  descriptor: string;
  good: Model[];
  bad: Model[];
  results: Hit[];
}

export type Relation =
  "identical" | "same-shape" | "scaled" | "mirrored" | "variant" | "contains" | "different";

export interface Comparison {
  relation: Relation;
  scale: number;
  mirrored: boolean;
  max_deviation: number;
  mean_deviation: number;
  /** The rows of the 4 × 4 matrix that moves A onto B. */
  transform: number[][];
}

export interface Compared extends Comparison {
  /** The deviations that are painted grey and red. */
  colour_scale: [number, number];
}

export interface Copy {
  model: Model;
  comparison: Comparison;
  spare: boolean;
  saving: number;
  dismissed: boolean;
}

export interface Group {
  reference: Model;
  copies: Copy[];
  saving: number;
}

export interface Duplicates {
  progress: Progress | null;
  error: string | null;
  /** The library's generation when the groups were found, if they have been. */
  generation: number | null;
  saving: number;
  unread: number;
  groups: Page<Group>;
}

export interface Skipped {
  path: string;
  cause: string;
}

export type Params = Record<string, string | number | null | undefined>;

/** A refusal by the server, or with status 0 a failure to reach it. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** `path` with those of `params` that have a value. */
export function withParams(path: string, params: Params): string {
  const given = Object.entries(params).filter(([, value]) => (value ?? "") !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return query.size > 0 ? `${path}?${query}` : path;
}

export function modelUrl(id: string, what?: "mesh" | "file"): string {
  return `/api/models/${encodeURIComponent(id)}${what ? `/${what}` : ""}`;
}

/** Like `fetch`, but anything short of success is an `ApiError`. */
export async function request(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((): never => {
    throw new ApiError(0, "shapeseek does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const refusal = (await response.json().catch(() => ({}))) as { error?: string };
  throw new ApiError(response.status, refusal.error ?? response.statusText);
}

export async function json<T>(url: string, init?: RequestInit): Promise<T> {
  return (await (await request(url, init)).json()) as T;
}
