import { find, setText } from "./dom.js";

/** The kinds that get a banner as well as a line in the log, with the words that introduce them. */
const ANNOUNCED = new Map([
  ["broadcast", ""],
  ["shutdown", ""],
  ["shutdown_cancelled", ""],
  ["message", "From the staff: "],
  ["warning", ""],
]);

/**
 * Shows what the server announces, and counts down to a shutdown.
 * @param {import("../game.js").Game} game
 */
export function showNotices({ session, chat, banner, framed }) {
  const countdown = find("#countdown", HTMLElement);
  let closesAt = 0;

  session.noticed.connect(({ kind, text, seconds = 0 }) => {
    const words = (ANNOUNCED.get(kind) ?? "") + text;
    chat.note(words, kind);
    if (ANNOUNCED.has(kind)) banner.show(words, kind);
    if (kind === "shutdown") closesAt = Date.now() + 1000 * seconds;
    if (kind === "shutdown_cancelled") closesAt = 0;
  });
  session.left.connect(() => {
    closesAt = 0;
  });
  framed.connect(() => {
    const left = Math.ceil((closesAt - Date.now()) / 1000);
    setText(countdown, left > 0 ? `Closing in ${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "");
  });
}
