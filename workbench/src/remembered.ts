// State that outlasts a reload of the page. Each tab of the browser has its own.
import { useState } from "preact/hooks";

export function useRemembered<T>(key: string, usual: T): [T, (value: T) => void] {
  const [value, setValue] = useState(
    () => (JSON.parse(sessionStorage.getItem(key) ?? "null") ?? usual) as T,
  );
  function remember(next: T): void {
    sessionStorage.setItem(key, JSON.stringify(next ?? null));
    setValue(next);
  }
  return [value, remember];
}
