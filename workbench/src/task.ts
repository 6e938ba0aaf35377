// A hook for work that takes a while, may fail, and can be cancelled.
import { useEffect, useRef, useState } from "preact/hooks";
import { type Failure, failureOf } from "./api";

interface State<T> {
  running?: boolean;
  value?: T;
  failure?: Failure;
}

export interface Task<T> extends State<T> {
  /** Cancels and replaces any work that is under way. */
  start: (work: (signal: AbortSignal) => Promise<T>) => void;
  cancel: () => void;
  /** Cancels, and forgets the outcome. */
  clear: () => void;
}

export function useTask<T>(): Task<T> {
  const [state, setState] = useState<State<T>>({});
  const current = useRef<AbortController>();
  const cancel = (): void => current.current?.abort();
  useEffect(() => cancel, []);

  function start(work: (signal: AbortSignal) => Promise<T>): void {
    cancel();
    const controller = (current.current = new AbortController());
    const finish = (next: State<T>): void => {
      if (current.current === controller) setState(next);
    };
    setState(({ value }) => ({ running: true, value }));
    work(controller.signal).then(
      (value) => finish({ value }),
      (error) => finish({ failure: failureOf(error) }),
    );
  }

  function clear(): void {
    cancel();
    current.current = undefined;
    setState({});
  }
  return { ...state, start, cancel, clear };
}
