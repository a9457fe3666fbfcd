// What the bar's buttons open: the camera's picture, and the list of notices.
import { openDialog } from "../dialog.js";
import { diceRow } from "../dice.js";
import { h, owner, paint } from "../dom.js";
import { watch } from "../live.js";
import { noticeList } from "../notices.js";
import { livePicture } from "../picture.js";
import { explain, t } from "../texts.js";

const setupLink = () =>
  owner && h("div", { class: "row" }, h("a", { class: "button quiet", href: "/setup" }, t("common.setup")));

export function openCamera() {
  const [view, seen] = [h("div", {}), h("p", { class: "seen" })];
  const dialog = openDialog(t("game.camera"), view, seen, setupLink());
  watch(({ camera, tray }) => {
    const live = camera.state === "ok" && owner;
    const excuse =
      camera.state === "ok" ? t("codes.owners_only") : camera.code ? explain(camera) : t("game.no_picture");
    paint(view, [live, excuse], () =>
      live ? livePicture(t("common.camera_picture"), { annotated: true }) : h("p", {}, excuse),
    );
    paint(
      seen,
      [live, tray.dice, tray.sure],
      () =>
        live && tray.dice.length > 0 && [tray.sure ? t("game.sees") : t("game.sees_unsure"), " ", diceRow(tray.dice)],
    );
  }, dialog);
}

export function openNotices() {
  const body = h("div", {});
  watch(
    ({ notices }) => paint(body, notices, () => noticeList(notices)),
    openDialog(t("common.notices"), body, setupLink()),
  );
}
