import type { Diagnostic } from "huncho-wasm";
import type { JSX } from "preact";
import { edit } from "../app/refresh.js";
import { download, linkTo, withCall } from "../app/share.js";
import { diagnostics, isBroken, original, problem, source, toast, view } from "../app/state.js";
import { Editor, reveal } from "./Editor.js";
import { Card } from "./parts.js";

const TOAST_MS = 4000;
const MOST_LISTED = 20;

let fading: ReturnType<typeof setTimeout> | undefined;

async function copy(text: string, said: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    problem.value = `The browser did not allow copying. Here it is: ${text}`;
    return;
  }
  toast.value = said;
  clearTimeout(fading);
  fading = setTimeout(() => {
    toast.value = undefined;
  }, TOAST_MS);
}

export function Finding({ diagnostic }: { diagnostic: Diagnostic }): JSX.Element {
  const { severity, message, help, location } = diagnostic;
  return (
    <li>
      <span class={severity === "error" ? "tag bad" : "tag warn"}>{severity}</span>
      <p>
        {location && (
          <button type="button" class="link" onClick={() => reveal(location)}>
            Line {location.line}
          </button>
        )}{" "}
        {message}
        {help && <span class="muted">; {help}</span>}
      </p>
    </li>
  );
}

function Exports(): JSX.Element {
  const { outline } = view.value ?? {};
  // A link's thresholds may already differ from those of the file that the call is for.
  const baseline = original.value.isShared ? undefined : original.value.outline;
  const call = outline && !isBroken.value ? withCall(outline, baseline) : undefined;
  return (
    <div class="exports">
      {outline && (
        <button
          type="button"
          disabled={!call}
          title={call ?? "These thresholds cannot be set by outcome; download the file"}
          onClick={() => call && copy(call, `Copied ${call}`)}
        >
          Copy <code>.with()</code>
        </button>
      )}
      <button type="button" onClick={() => download(original.value.file, source.value)}>
        Download
      </button>
      <button
        type="button"
        onClick={() => copy(linkTo(source.value), "Copied a link. It holds the policy, and nothing of the journal.")}
      >
        Copy link
      </button>
    </div>
  );
}

export function PolicyCard(): JSX.Element {
  // A table's findings have a card of their own.
  const listed = view.value?.table && !isBroken.value ? [] : diagnostics.value.slice(0, MOST_LISTED);
  const { file, text } = original.value;
  return (
    <Card
      title="Policy"
      note={<code>{file}</code>}
      class="policy"
      tools={
        <button type="button" class="link" disabled={source.value === text} onClick={() => edit(text)}>
          Reset
        </button>
      }
    >
      <Editor />
      <ul class="findings" aria-label="Diagnostics" aria-live="polite">
        {listed.map((diagnostic, at) => (
          <Finding key={at} diagnostic={diagnostic} />
        ))}
      </ul>
      <Exports />
    </Card>
  );
}
