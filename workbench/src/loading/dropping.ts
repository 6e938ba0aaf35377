// Files that are dropped anywhere on the page.
import { useEffect, useState } from "preact/hooks";

/** Whether files are being dragged over the page. */
export function useDroppedFiles(onDrop: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const watch = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Otherwise the browser would open the file, or the editor would paste it.
      event.preventDefault();
      event.stopPropagation();
      setDragging(event.type === "dragover");
      if (event.type === "drop") onDrop([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, watch, { capture: true });
    }
  }, []);
  return dragging;
}
