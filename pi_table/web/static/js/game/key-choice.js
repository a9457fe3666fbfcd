// The dialog in which each seat, and Done, gets a key by pressing it.
import { openDialog } from "../dialog.js";
import { FACES } from "../dice.js";
import { button, fill, h, icon, keyId } from "../dom.js";
import { recall, remember } from "../memory.js";
import { nameTag } from "../names.js";
import { t } from "../texts.js";
import { toast } from "../toast.js";

const IN_USE = [" ", "Backspace", "Control", "Alt", "Meta", ...FACES.map(String)];

const labelOf = (event) => (event.key.length === 1 ? event.key.toUpperCase() : keyId(event));

/** Give `use` this key, or none. Whoever had the key loses it. */
function assign(use, key) {
  const others = Object.entries(recall("keys") ?? {}).filter(([name, { id }]) => name !== use && id !== key?.id);
  remember("keys", Object.fromEntries(key ? [...others, [use, key]] : others));
}

export function openKeyChoice({ players, computers }) {
  const list = h("ul", {});
  const dialog = openDialog(
    t("game.keys"),
    h("p", {}, t("keys.help")),
    list,
    h("p", { class: "muted" }, t("keys.others")),
  );
  let listening = null;

  function show(focused) {
    const seats = players.map((name, seat) => !computers[seat] && row(String(seat), nameTag(name, seat), name));
    fill(list, seats, row("done", h("b", {}, t("game.done")), t("game.done")));
    list.querySelector(`[data-key="key-${focused}"]`)?.focus();
  }

  function row(use, title, name) {
    const key = recall("keys")?.[use];
    const words = listening === use ? t("keys.press") : (key?.label ?? t("keys.choose"));
    const listen = () => {
      listening = use;
      show(use);
    };
    const clear = () => {
      assign(use, null);
      show(use);
    };
    return h(
      "li",
      { class: "option key-row" },
      title,
      button(
        listening === use ? "gold" : "",
        listen,
        { "data-key": `key-${use}`, "aria-label": `${name}: ${words}` },
        words,
      ),
      button("quiet round", clear, { "aria-label": t("keys.clear", { name }), disabled: !key }, icon("erase")),
    );
  }

  dialog.addEventListener("keydown", (event) => {
    if (listening === null || event.key === "Tab") return;
    event.preventDefault();
    if (event.repeat) return;
    if (IN_USE.includes(event.key)) {
      toast(t("keys.in_use"));
      return;
    }
    const use = listening;
    listening = null;
    if (event.key !== "Escape") assign(use, { id: keyId(event), label: labelOf(event) });
    show(use);
  });
  show();
}
