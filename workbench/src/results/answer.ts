// Runs queries, and holds the last answer until there is a new one.
import { failureOf, type Message, request } from "../api";
import { type Task, useTask } from "../task";
import type { Answer } from "./results";

export interface Answering extends Omit<Task<Answer>, "start"> {
  ask: (query: string) => void;
}

export function useAnswer(events: {
  onMistake: (query: string, reason: Message) => void;
  onCommand: () => void;
}): Answering {
  const task = useTask<Answer>();
  function ask(query: string): void {
    task.start(async (signal) => {
      const reply = await request("run", { query }, signal).catch((error: unknown) => {
        const { reason } = failureOf(error);
        events.onMistake(query, reason);
        // The cause has a message of its own, for as long as it lasts.
        throw reason.lost ? new Error("The query was cut off from the database.") : error;
      });
      if (reply.statement?.kind === "command") events.onCommand();
      return { ...reply, query };
    });
  }
  return { ...task, ask };
}
