// A past game at a glance, and the way back into an unfinished one.
import { get, post } from "./api.js";
import { ask } from "./dialog.js";
import { button, h, icon } from "./dom.js";
import { seatTag } from "./names.js";
import { dateOf, number, t } from "./texts.js";
import { complain } from "./toast.js";

async function resume(game) {
  const { phase } = await get("/api/state");
  const unfinished = !["lobby", "over"].includes(phase);
  if (unfinished && !(await ask(t("history.resume_title"), t("history.resume_text"), t("history.resume")))) return;
  await post(`/api/games/${game.id}/resume`);
  location.assign("/");
}

function standing(game, seat) {
  const won = game.winners.includes(seat);
  return h(
    "li",
    { class: won ? "won" : "" },
    seatTag(game, seat),
    h("b", {}, number(game.scores[seat])),
    won && [icon("cup"), h("span", { class: "unseen" }, t("history.winner"))],
  );
}

export function summary(game, title, ...links) {
  const over = game.phase === "over";
  const status = over
    ? t("history.rounds", { n: game.round })
    : game.current
      ? t("history.on_table")
      : t("history.unfinished");
  const resumable = !over && !game.current && document.body.dataset.paired === "yes";
  return [
    h(
      "header",
      {},
      h("h2", {}, title),
      h("p", { class: "muted" }, [dateOf(game.started), status].filter(Boolean).join(" · ")),
    ),
    h(
      "ul",
      { class: "standings" },
      game.players.map((_, seat) => standing(game, seat)),
    ),
    h(
      "div",
      { class: "row" },
      resumable && button("gold", () => resume(game).catch(complain), {}, t("history.resume")),
      over && h("a", { class: "button", href: `/review/${game.id}` }, t("common.review")),
      links,
    ),
  ];
}
