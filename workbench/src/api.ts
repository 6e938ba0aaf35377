// Requests to `mimsy serve`. Each reply is lines of JSON, and ends with `done` or `error`.

export interface Message {
  message: string;
  detail?: string;
  hint?: string;
  /** In characters, from 1, of the source if there is one, and otherwise of the query. */
  position?: number;
  /** The question's reading, a definition or a saved view, if the position is in that. */
  source?: string;
  /** What is out of reach, if that is the cause. */
  lost?: "database" | "client";
}

export interface Column {
  name: string;
  type: "integer" | "float" | "text";
}

export type Row = (string | null)[];

export interface Table {
  columns: Column[];
  rows: Row[];
}

export interface Reply extends Table {
  notices: Message[];
  /** The parts of a file to download. */
  file: Blob[];
  milliseconds: number;
}

interface Line extends Partial<Table> {
  notice?: Message;
  file?: string;
  /** How many rows have come so far. */
  progress?: number;
  error?: Message;
  done?: number;
}

export class Failure extends Error {
  constructor(
    readonly reason: Message,
    readonly notices: Message[] = [],
  ) {
    super(reason.message);
  }
}

const STOPPED: Message = {
  message: "The workbench cannot reach mimsy serve.",
  hint: "If it has stopped, run it again and open the address that it prints.",
  lost: "client",
};

/** Sends `lost`, with a Message, when a request finds the database or the client out of reach. */
export const reach = new EventTarget();

export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure({ message: error instanceof Error ? error.message : String(error) });
}

export type OnProgress = (rows: number) => void;

async function* linesOf(body: ReadableStream<BufferSource>): AsyncGenerator<Line> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line) yield JSON.parse(line) as Line;
  }
}

async function exchange(
  action: string,
  body: object,
  signal?: AbortSignal,
  onProgress?: OnProgress,
): Promise<Reply> {
  const response = await fetch(`api/${action}`, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${new URLSearchParams(location.hash.slice(1)).get("token")}`,
      "Content-Type": "application/json",
    },
    body: JSON.stringify(body),
    signal,
  });
  if (!response.ok || !response.body) {
    const message = (await response.text()) || response.statusText;
    throw new Failure({ message, lost: response.status === 403 ? "client" : undefined });
  }
  const reply: Reply = { columns: [], rows: [], notices: [], file: [], milliseconds: 0 };
  for await (const { rows = [], notice, file, progress, error, done, ...rest } of linesOf(
    response.body,
  )) {
    if (error) throw new Failure(error, reply.notices);
    if (done !== undefined) return { ...reply, milliseconds: done };
    for (const row of rows) reply.rows.push(row);
    if (notice) reply.notices.push(notice);
    if (file) reply.file.push(new Blob([file]));
    if (progress) onProgress?.(progress);
    Object.assign(reply, rest);
  }
  throw new Failure(STOPPED);
}

/**
 * `More` has the fields that this action adds to its reply. Aborting the signal cancels the work in
 * the database. Only a Failure is thrown.
 */
export async function request<More = object>(
  action: string,
  body = {},
  signal?: AbortSignal,
  onProgress?: OnProgress,
): Promise<Reply & More> {
  try {
    return (await exchange(action, body, signal, onProgress)) as Reply & More;
  } catch (error) {
    if (signal?.aborted) throw new Failure({ message: "Cancelled." });
    const failure = error instanceof Failure ? error : new Failure(STOPPED);
    const detail = failure.reason;
    if (detail.lost) reach.dispatchEvent(new CustomEvent("lost", { detail }));
    throw failure;
  }
}
