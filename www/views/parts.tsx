import type { ComponentChildren, JSX } from "preact";

interface CardProps {
  readonly title: string;
  readonly note?: ComponentChildren;
  readonly tools?: ComponentChildren;
  readonly class?: string;
  readonly children: ComponentChildren;
}

export function Card({ title, note, tools, class: extra = "", children }: CardProps): JSX.Element {
  return (
    <section class={`card ${extra}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {note && <p class="note">{note}</p>}
        {tools && <div class="tools">{tools}</div>}
      </header>
      {children}
    </section>
  );
}

/** Lets the keyboard scroll what does not fit. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be able to take the focus
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export const Empty = ({ children }: { children: ComponentChildren }): JSX.Element => <p class="empty">{children}</p>;

/** A table's head, after the columns that have no heading. */
export function Head({ headings, blanks = 0 }: { headings: readonly string[]; blanks?: number }): JSX.Element {
  return (
    <thead>
      <tr>
        {blanks > 0 && <td colSpan={blanks} />}
        {headings.map((heading) => (
          <th key={heading} scope="col" title={heading}>
            {heading}
          </th>
        ))}
      </tr>
    </thead>
  );
}

const MOST_NAMES = 40;

export function NeverFired({ names = [] }: { names: readonly string[] | undefined }): JSX.Element | null {
  if (names.length === 0) return null;
  const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "";
  return (
    <p class="note">
      Never fired: {names.slice(0, MOST_NAMES).join("; ")}
      {more}
    </p>
  );
}
