// Keeps up with a request whose arguments change quickly, as they do under the mouse.
import { useEffect, useRef, useState } from "preact/hooks";
import { type Failure, failureOf, request } from "../api";

/** One request is under way at a time, and the last reply stays until the next. */
export function useLatest<More>(
  action: string,
  body?: object,
): { reply?: More; failure?: Failure } {
  const [outcome, setOutcome] = useState<{ asked?: string; reply?: More; failure?: Failure }>({});
  const isWaiting = useRef(false);
  const wanted = JSON.stringify(body);
  useEffect(() => {
    if (!body || isWaiting.current || wanted === outcome.asked) return;
    isWaiting.current = true;
    const finish = (result: { reply?: More; failure?: Failure }): void => {
      isWaiting.current = false;
      setOutcome({ ...result, asked: wanted });
    };
    request<More>(action, body).then(
      (reply) => finish({ reply }),
      (error: unknown) => finish({ failure: failureOf(error) }),
    );
  }, [wanted, outcome]);
  return body ? outcome : {};
}
