// Pages are built from elements and text nodes alone, so what a skill or a model wrote can never become markup.

export type Child = Node | string | number | false | null | undefined | readonly Child[];

type Handlers = { [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => void };
type Value = string | number | boolean | undefined;

/** `true` sets an empty attribute and `false` none. Give ARIA states as strings. */
export type Attributes = Handlers & { readonly [name: string]: Value | Handlers[keyof Handlers] };

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value as EventListener);
    // The content security policy refuses the attribute, and allows the property.
    else if (name === 'style') element.style.cssText = String(value ?? '');
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  append(element, children);
  return element;
}

/** Replaces what `parent` holds. An element with an `id` keeps the focus, and a `details` stays open or shut. */
export function draw(parent: HTMLElement, ...children: Child[]): void {
  const focused = document.hasFocus() && parent.contains(document.activeElement) && document.activeElement?.id;
  const wasOpen = [...parent.querySelectorAll<HTMLDetailsElement>('details[id]')].map(({ id, open }) => ({ id, open }));
  const fragment = document.createDocumentFragment();
  append(fragment, children);
  for (const { id, open } of wasOpen) fragment.getElementById(id)?.toggleAttribute('open', open);
  parent.replaceChildren(fragment);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function append(parent: ParentNode, children: readonly Child[]): void {
  for (const child of children) {
    if (child instanceof Node) parent.append(child);
    else if (typeof child === 'string' || typeof child === 'number') parent.append(String(child));
    else if (child) append(parent, child);
  }
}
