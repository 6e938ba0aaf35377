// What the dialog asks of the server about one file, and the facts that come back.
import { Failure, failureOf, type Message, request } from "../api";

const MOST_MEGABYTES = 100;

/** By the names of the action's arguments. An empty one is not given. */
export type Options = Record<string, string>;

export interface Source {
  name: string;
  /** A copy, so that what is loaded is what was checked, whatever becomes of the file. */
  bytes: Promise<Blob | Failure>;
  options: Options;
}

export interface FileColumn {
  heading: string;
  /** Empty if it is not loaded. */
  name: string;
  /** Set if the whole column is about one symbol. */
  symbol: string;
  sample: string;
}

/** A file has this if its symbol would come from a name that does not look like one. */
export interface Doubt {
  /** The word of the name that does, or empty. */
  guess: string;
}

export interface Dates {
  first: string | null;
  last: string | null;
}

/** As mimsy.load_report() gives it. */
export interface Report extends Dates {
  added: number;
  changed: number;
  unchanged: number;
  rejected: number;
  symbol_count: number;
  new_count: number;
  symbols: (Dates & { symbol: string; kind: string; new: boolean })[];
  groups: string[];
}

interface Findings {
  notices: Message[];
  report?: Report;
  fault?: Message;
}

export interface Preview extends Findings {
  outline?: { feed: string; columns: FileColumn[]; doubt?: Doubt };
  sheets?: string[];
  /** The files of a zip archive, in base64. */
  members?: { name: string; data: string }[];
}

export interface Outcome extends Findings {
  fate: "kept" | "not kept" | "unknown";
}

export async function copyOf(file: File): Promise<Blob | Failure> {
  if (file.size > MOST_MEGABYTES * 1e6) {
    return new Failure({
      message: `This file holds more than ${MOST_MEGABYTES} MB.`,
      hint: "The command mimsy load takes files of any size.",
    });
  }
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    return new Failure({
      message: "The browser could not read this.",
      hint: "If it is a folder, choose the files in it. If it has changed or moved, choose it again.",
    });
  }
}

export function fromBase64(data: string): Blob {
  const text = atob(data);
  return new Blob([new Uint8Array(text.length).map((_, i) => text.charCodeAt(i))]);
}

function toBase64(bytes: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(",")[1] ?? "");
    reader.onerror = () => reject(failureOf(reader.error));
    reader.readAsDataURL(bytes);
  });
}

async function bodyFor({ name, bytes, options }: Source): Promise<object> {
  const copy = await bytes;
  if (copy instanceof Failure) throw copy;
  return { ...options, file: name, data: await toBase64(copy) };
}

export async function preview(source: Source, signal: AbortSignal): Promise<Preview> {
  try {
    return await request("preview", await bodyFor(source), signal);
  } catch (error) {
    const { reason, notices } = failureOf(error);
    return { fault: reason, notices };
  }
}

/** This is never aborted, since only the reply can say whether the file was kept. */
export async function load(source: Source, ticket: string): Promise<Outcome> {
  try {
    return await request<Outcome>("load", { ...(await bodyFor(source)), ticket });
  } catch (error) {
    const { reason } = failureOf(error);
    return { fate: reason.lost === "client" ? "unknown" : "not kept", fault: reason, notices: [] };
  }
}

/** If this fails, the load runs to its end, and says what that was. */
export function cancelLoad(ticket: string): void {
  request("cancel", { of: ticket }).catch(() => {});
}
