import { type PlotOptions, plot } from "@observablehq/plot";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props {
  /** What the chart shows, for those who cannot see it. */
  readonly label: string;
  readonly height: number;
  readonly options: (width: number) => PlotOptions;
  /** It is drawn again only when one of these, or its width, changes. */
  readonly inputs: readonly unknown[];
}

export function Chart({ label, height, options, inputs }: Props): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    observer.observe(holder.current as Element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (width === 0) return;
    const drawing = plot({ className: "plot", ...options(width), width, height });
    // Plot labels each group of marks, which ARIA does not allow on an element without a role.
    for (const group of drawing.querySelectorAll("[aria-label]")) group.removeAttribute("aria-label");
    drawing.setAttribute("aria-hidden", "true");
    holder.current?.replaceChildren(drawing);
  }, [width, height, ...inputs]);

  return <div class="chart" role="img" aria-label={label} style={{ height: `${height}px` }} ref={holder} />;
}
