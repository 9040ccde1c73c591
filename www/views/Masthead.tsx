import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";

const THEME_KEY = "huncho-theme";

/** A browser may refuse storage, and the choice then lasts for this page only. */
function stored(theme?: string): string | null {
  try {
    if (theme) localStorage.setItem(THEME_KEY, theme);
    return localStorage.getItem(THEME_KEY);
  } catch {
    return null;
  }
}

const system = matchMedia("(prefers-color-scheme: dark)");
const isDark = signal(false);

function apply(theme: string | null): void {
  document.documentElement.style.colorScheme = theme ?? "";
  isDark.value = theme ? theme === "dark" : system.matches;
}

apply(stored());
system.addEventListener("change", () => apply(stored()));

function toggle(): void {
  const theme = isDark.value ? "light" : "dark";
  stored(theme);
  apply(theme);
}

export function Masthead({
  page,
  children,
}: {
  page: "playground" | "parity";
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <header class="masthead">
      <p class="brand">
        <img src="icon.svg" alt="" width="26" height="26" /> huncho
      </p>
      <nav aria-label="Pages">
        <a
          href="./"
          aria-current={page === "playground" ? "page" : undefined}
          onClick={(event) => page === "playground" && event.preventDefault()}
        >
          Playground
        </a>
        <a
          href="parity.html"
          aria-current={page === "parity" ? "page" : undefined}
          target={page === "parity" ? undefined : "_blank"}
        >
          Parity
        </a>
      </nav>
      {children}
      <button type="button" class="icon" aria-label="Dark theme" aria-pressed={isDark.value} onClick={toggle}>
        <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
          <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
          <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
        </svg>
      </button>
    </header>
  );
}
