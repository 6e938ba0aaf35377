// Keeps the catalog, and keeps trying while the database or the client is out of reach.
import { useEffect, useRef, useState } from "preact/hooks";
import { failureOf, type Message, reach } from "./api";
import { type Catalog, fetchCatalog, NO_CATALOG } from "./catalog";

const RETRY_MILLISECONDS = 1500;

interface Connection {
  catalog: Catalog;
  trouble?: Message;
  refresh: () => void;
}

// Always a new object, so that each failure sets the timer again.
function explained(reason: Message): Message {
  if (reason.lost !== "database") return { ...reason };
  return {
    message: "There is no connection to the database. Trying again…",
    detail: reason.message,
  };
}

export function useCatalog(): Connection {
  const [catalog, setCatalog] = useState(NO_CATALOG);
  const [trouble, setTrouble] = useState<Message>();
  const latest = useRef(0);

  function refresh(): void {
    const turn = ++latest.current;
    fetchCatalog().then(
      (fetched) => {
        if (turn !== latest.current) return;
        setCatalog(fetched);
        setTrouble(undefined);
      },
      (error) => setTrouble(explained(failureOf(error).reason)),
    );
  }

  useEffect(() => {
    reach.addEventListener("lost", (event) => {
      setTrouble(explained((event as CustomEvent<Message>).detail));
    });
    refresh();
  }, []);

  useEffect(() => {
    if (!trouble) return;
    const timer = setTimeout(refresh, RETRY_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [trouble]);

  return { catalog, trouble, refresh };
}
