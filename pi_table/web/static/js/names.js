// Players' names, which may be long, and in any script.
import { h, icon } from "./dom.js";

const LONGEST = 16;
const STACKED_MARKS = /(\p{M}{3})\p{M}+/gu;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefc]/;

const letters = (text) =>
  Intl.Segmenter ? Array.from(new Intl.Segmenter().segment(text), (part) => part.segment) : [...text];

/** A name fit for a sentence: cut short, and unable to turn the words around it backwards. */
export function shortName(name) {
  const all = letters(name.replace(STACKED_MARKS, "$1"));
  const short =
    all.length > LONGEST
      ? `${all
          .slice(0, LONGEST - 4)
          .join("")
          .trimEnd()}…`
      : all.join("");
  return RIGHT_TO_LEFT.test(short) ? `\u2068${short}\u2069` : short;
}

export const nameOf = (state, seat) => shortName(state.players[seat]);

export const nameTag = (name, seat, computer) =>
  h(
    "span",
    { class: "name-tag", "data-seat": seat },
    icon(computer ? "robot" : "pawn"),
    h("bdi", { title: name }, name),
  );

export const seatTag = (state, seat) => nameTag(state.players[seat], seat, state.computers[seat]);
