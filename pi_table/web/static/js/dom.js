// Building elements. Strings become text nodes, so a name can never turn into markup.

export const byId = (id) => document.getElementById(id);
/** Whether this screen is paired, and is no guest's. */
export const owner = document.body.dataset.owner === "yes";
export const embedded = (id) => JSON.parse(byId(id).textContent);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The security policy forbids style attributes, but not properties set from a script.
    else if (name === "vars") for (const entry of Object.entries(value)) element.style.setProperty(...entry);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const h = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) =>
  svg("svg", { class: `icon i-${name}`, "aria-hidden": true }, svg("use", { href: `#i-${name}` }));

export const button = (look, onclick, attributes, ...children) =>
  h("button", { type: "button", class: `button ${look}`, onclick, ...attributes }, children);

/** Fetch the styles of a part that the page loads late. Resolves once they apply, or have failed to come. */
export const addStyles = (name) =>
  new Promise((done) =>
    document.head.append(
      h("link", { rel: "stylesheet", href: `/static/css/${name}.css`, onload: done, onerror: done }),
    ),
  );

/** A key's place on the keyboard, which no change of language moves. Some remote controls give only its name. */
export const keyId = ({ code, key }) => code || key;

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));

const painted = new WeakMap();

/** Rebuild an element only when `key` changes: a heartbeat must not take the focus, or a button from under a finger. */
export function paint(element, key, build) {
  const text = JSON.stringify(key);
  if (painted.get(element) === text) return;
  painted.set(element, text);
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, build());
  if (focused) element.querySelector(`[data-key="${focused}"]`)?.focus();
}
