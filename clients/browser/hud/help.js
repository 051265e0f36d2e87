import { find } from "./dom.js";

/**
 * Adds the panel that lists the controls, and a first hint in the chat.
 * @param {import("../game.js").Game} game
 */
export function offerHelp(game) {
  game.panel("Help", "H").body.append(find("#help", HTMLElement));
  const hasTouch = matchMedia("(pointer: coarse)").matches;
  game.chat.note(`${hasTouch ? "Tap" : "W A S D or click"} to walk. Drag to look.`);
}
