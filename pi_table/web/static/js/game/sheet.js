// The score sheet of the game on the table, in a dialog that keeps up with it.
import { get } from "../api.js";
import { openDialog } from "../dialog.js";
import { fill, h } from "../dom.js";
import { watch } from "../live.js";
import { scoreSheet } from "../score-sheet.js";
import { t } from "../texts.js";
import { complain } from "../toast.js";

export function openSheet() {
  const body = h("div", { class: "score-sheet" });
  const dialog = openDialog(t("common.sheet"), body);
  dialog.classList.add("broad");
  let wanted;
  watch(({ game, revision }) => {
    if (game === null || revision === wanted) return;
    wanted = revision;
    get(`/api/games/${game}`).then((played) => {
      if (revision !== wanted) return;
      fill(body, scoreSheet(played));
      const scroller = body.querySelector(".scroll");
      scroller?.scrollTo(0, scroller.scrollHeight);
    }, complain);
  }, dialog);
}
