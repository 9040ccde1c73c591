import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { openFiles } from "../app/open.js";

export function OpenButton({ label = "Open files" }: { label?: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  function chosen({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    if (currentTarget.files?.length) void openFiles([...currentTarget.files]);
    currentTarget.value = "";
  }
  return (
    <>
      <button type="button" class="primary" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input ref={input} type="file" multiple hidden onChange={chosen} />
    </>
  );
}

/** Takes files dropped anywhere on the page, before the editor can paste them. */
export function DropZone(): JSX.Element | null {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const onFiles = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      };
      addEventListener(type, listener, { capture: true, signal: stop.signal });
    };
    onFiles("dragover", () => setOver(true));
    onFiles("dragleave", ({ relatedTarget }) => setOver(relatedTarget !== null));
    onFiles("drop", ({ dataTransfer }) => {
      setOver(false);
      void openFiles([...(dataTransfer?.files ?? [])]);
    });
    return () => stop.abort();
  }, []);
  return isOver ? (
    <div class="drop">
      <p>
        <strong>Drop a journal, labels or a policy</strong>
        They are read in this browser, and sent nowhere.
      </p>
    </div>
  ) : null;
}
