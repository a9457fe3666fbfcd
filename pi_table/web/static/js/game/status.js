// The bar above the game: the round, the camera, and whatever is missing or wrong.
import { paired, send } from "../act.js";
import { openDialog } from "../dialog.js";
import { diceRow } from "../dice.js";
import { button, byId, h, icon, paint, setText } from "../dom.js";
import { later, redraw, watch } from "../live.js";
import { noticeList } from "../notices.js";
import { livePicture } from "../picture.js";
import { explain, t } from "../texts.js";

// A table may well be played without these parts, so the bar names them and no banner interrupts.
const OPTIONAL_PARTS = ["no_camera", "no_panel", "camera_missing", "gpio_missing", "lgpio_missing"];
// These tell of something that happened once, so reading one clears it for every screen.
const PAST_EVENTS = ["database_damaged", "settings_reset", "pairing_reset"];
const read = new Set();

const cameraState = (state) =>
  state.demo && state.camera.state === "ok" ? t("game.simulated") : t(`common.camera_${state.camera.state}_state`);

const setupLink = () =>
  paired && h("div", { class: "row" }, h("a", { class: "button quiet", href: "/setup" }, t("common.setup")));

function openCamera() {
  const [view, seen] = [h("div", {}), h("p", { class: "seen" })];
  const dialog = openDialog(t("game.camera"), view, seen, setupLink());
  watch(({ camera, tray }) => {
    const live = camera.state === "ok" && paired;
    const excuse = camera.state === "ok" ? t("codes.not_paired") : camera.code ? explain(camera) : t("game.no_picture");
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

function openNotices() {
  const body = h("div", {});
  watch(
    ({ notices }) => paint(body, notices, () => noticeList(notices)),
    openDialog(t("common.notices"), body, setupLink()),
  );
}

function banner(notice) {
  const dismiss = () => {
    read.add(notice.code);
    if (paired && PAST_EVENTS.includes(notice.code)) send("/api/notices/dismiss", { code: notice.code });
    redraw();
  };
  return [
    icon("warning"),
    h("p", {}, explain(notice)),
    button("quiet round", dismiss, { "aria-label": t("common.close") }, icon("close")),
  ];
}

export function showStatus(state) {
  const round =
    state.phase === "over"
      ? t("game.over")
      : state.opening
        ? t("game.opening")
        : t("common.round_n", { n: state.round });
  setText(byId("round"), state.last_round ? t("game.last_round") : round);
  byId("round").classList.toggle("last", state.last_round);

  const working = state.camera.state === "ok";
  paint(byId("camera"), cameraState(state), () => [
    icon(working ? "camera" : "no-camera"),
    h("span", { class: "wide" }, cameraState(state)),
  ]);

  const codes = state.notices.map(({ code }) => code);
  const others = state.notices.filter(({ code }) => code !== "no_camera" && code !== state.camera.code);
  const summary =
    state.panel.state === "missing" && others.length === 1
      ? t("game.no_buttons")
      : t("game.notice_count", { n: codes.length });
  byId("notices").hidden = others.length === 0;
  paint(byId("notices"), summary, () => [icon("warning"), h("span", { class: "widest" }, summary)]);

  // A trouble that comes back after it was over is news again.
  for (const code of read) if (!codes.includes(code)) read.delete(code);
  const news = state.notices.find(({ code }) => !OPTIONAL_PARTS.includes(code) && !read.has(code));
  paint(byId("banner"), news ?? null, () => news && banner(news));
}

byId("camera").addEventListener("click", openCamera);
byId("notices").addEventListener("click", openNotices);
for (const id of ["sheet", "menu-sheet"])
  byId(id).addEventListener("click", async () => (await later("game/sheet")).openSheet());
byId("invite")?.addEventListener("click", async () => (await later("invite")).openInvitation());
