const notInXml = /[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

type Attributes = Record<string, string | number | undefined>;

/** An element of an SVG file. Text stays text. */
export function shape(
  tag: string,
  attributes: Attributes,
  children: (Element | string | false | undefined)[] = [],
): Element {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) element.setAttribute(name, String(value));
  for (const child of children)
    if (child) element.append(typeof child === "string" ? child.replace(notInXml, "\ufffd") : child);
  return element;
}

export function label(content: string, x: number, y: number, size: number, token: string, more: Attributes = {}) {
  return content !== "" && shape("text", { x, y, "font-size": size, fill: colour(token), ...more }, [content]);
}

const colours = new Map<string, string>();

/** The value that a colour of the style sheets has in the current theme. */
export function colour(token: string): string {
  const key = `${document.documentElement.dataset.theme} ${token}`;
  if (!colours.has(key)) {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.color = `var(--${token})`;
    colours.set(key, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(key)!;
}
