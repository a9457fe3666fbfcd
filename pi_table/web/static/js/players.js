// Renaming and merging the players of the history, and taking that back.
import { get, post } from "./api.js";
import { openDialog } from "./dialog.js";
import { button, fill, h, setText } from "./dom.js";
import { nameKey, nameTag, shortName } from "./names.js";
import { t } from "./texts.js";
import { complain } from "./toast.js";

/** `change` sends the rename, and gives whether it was made. */
function askNewName(name, everybody, change) {
  const others = everybody.filter((other) => nameKey(other) !== nameKey(name));
  const input = h("input", { value: name, required: true, autocomplete: "off", list: "other-names", oninput: explain });
  const [help, submit] = [h("p", { "aria-live": "polite" }), h("button", { class: "button gold" })];

  function explain() {
    const same = others.find((other) => nameKey(other) === nameKey(input.value));
    setText(help, same ? t("history.merge_help", { name: shortName(same) }) : t("history.rename_help"));
    setText(submit, same ? t("history.merge") : t("history.rename"));
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (await change("rename", name, input.value)) dialog.close();
  }

  const choices = others.map((value) => h("option", { value }));
  const dialog = openDialog(
    t("history.rename_title", { name: shortName(name) }),
    h(
      "form",
      { class: "stack", onsubmit },
      h("label", { class: "field" }, t("history.new_name"), input),
      h("datalist", { id: "other-names" }, choices),
      help,
      h("div", { class: "row" }, submit),
    ),
  );
  explain();
  input.select();
}

export async function openPlayers(onChange) {
  const list = h("ul", { class: "players" });

  async function change(route, from, to) {
    try {
      show(await post(`/api/players/${route}`, { from, to }));
    } catch (refusal) {
      complain(refusal);
      return false;
    }
    onChange();
    return true;
  }

  function show({ players }) {
    const everybody = players.map(({ name }) => name);
    const wayBack = (name, was) =>
      button("quiet", () => change("undo-rename", was, name), {}, t("history.undo_rename", { name: shortName(was) }));
    const row = ({ name, computer, was }) =>
      h(
        "li",
        { class: "row" },
        nameTag(name, null, computer),
        was.map((earlier) => wayBack(name, earlier)),
        button("", () => askNewName(name, everybody, change), {}, t("history.rename")),
      );
    fill(list, players.map(row));
  }

  show(await get("/api/players"));
  openDialog(t("history.players_title"), list);
}
