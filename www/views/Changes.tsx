import type { JSX } from "preact";
import { count, when } from "../app/format.js";
import { chooseRecord, turnTo } from "../app/refresh.js";
import { detail } from "../app/state.js";
import type { Replayed } from "../engine/types.js";
import { Flow } from "./Outcome.js";
import { Card, Empty } from "./parts.js";

function Pager({ page, pages }: Replayed): JSX.Element {
  return (
    <>
      <span class="note">
        {count(page + 1)} of {count(pages)}
      </span>
      <button
        type="button"
        class="icon"
        aria-label="Earlier changes"
        onClick={() => turnTo((page + pages - 1) % pages)}
      >
        ‹
      </button>
      <button type="button" class="icon" aria-label="Later changes" onClick={() => turnTo((page + 1) % pages)}>
        ›
      </button>
    </>
  );
}

export function Changes({ replayed, wide }: { replayed: Replayed; wide: boolean }): JSX.Element {
  return (
    <Card title="Changed decisions" class={wide ? "wide" : ""} tools={replayed.pages > 1 && <Pager {...replayed} />}>
      {replayed.changes.length === 0 && <Empty>No record that could be replayed has changed.</Empty>}
      <ul class="changes">
        {replayed.changes.map(({ index, key, t, recorded, replayed: now, about }, at) => (
          <li key={at}>
            <button type="button" aria-pressed={index === detail.value?.index} onClick={() => chooseRecord(index)}>
              <b>{key}</b>
              <Flow from={recorded} to={now} />
              <span class="about">{about}</span>
              <time>{when(t)}</time>
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
