import { CODES } from "../net/protocol.js";
import { find, setText } from "./dom.js";

/** @typedef {{title: string, text?: string, actions?: string[]}} Words Actions name the curtain's buttons. */

/** @type {Record<number, Words>} */
const STOPS = {
  [CODES.kicked]: { title: "Removed from the game", actions: ["join", "leave"] },
  [CODES.banned]: { title: "You are banned", actions: ["leave"] },
  [CODES.signed_out]: { title: "You are signed out", actions: ["sign-in"] },
  [CODES.logged_in_elsewhere]: { title: "Playing somewhere else", actions: ["join", "leave"] },
  [CODES.character_deleted]: { title: "This character is gone", actions: ["leave"] },
  [CODES.rename_required]: { title: "A new name is needed", actions: ["leave"] },
  [CODES.wrong_version]: { title: "This page is out of date", actions: ["reload"] },
};

/** The card that covers the game while it cannot be played. */
export class Curtain {
  #element = find("#curtain", HTMLElement);
  #progress = find("#curtain progress", HTMLProgressElement);

  constructor() {
    find("#curtain [data-action=reload]", HTMLElement).addEventListener("click", () => location.reload());
  }

  /**
   * @param {Words | null} words null lifts the curtain
   * @param {number} [progress] from 0 to 1
   */
  show(words, progress) {
    this.#element.hidden = !words;
    if (!words) return;
    setText(find("#curtain h1", HTMLElement), words.title);
    setText(find("#reason", HTMLElement), words.text ?? "");
    this.#progress.hidden = progress === undefined;
    this.#progress.value = progress ?? 0;
    for (const action of this.#element.querySelectorAll("[data-action]")) {
      action.toggleAttribute("hidden", !words.actions?.includes(action.getAttribute("data-action") ?? ""));
    }
  }

  /** @param {import("../game.js").Game} game */
  follow({ session, stage }) {
    let hasEntered = false;
    const update = () => {
      const { status } = session;
      hasEntered ||= status.state === "playing";
      document.body.classList.toggle("entered", hasEntered);
      if (status.state === "playing" && stage.contextLost) {
        this.show({
          title: "Restoring the picture…",
          text: "The browser has reset its graphics.",
          actions: ["reload"],
        });
      } else {
        this.show(wordsFor(status, hasEntered), status.state === "loading" ? status.progress : undefined);
      }
    };
    session.statusChanged.connect(update);
    stage.contextChanged.connect(update);
    for (const action of ["join", "retry"]) {
      find(`#curtain [data-action=${action}]`, HTMLElement).addEventListener("click", () => session.joinNow());
    }
    update();
  }
}

/** @type {(status: import("../net/session.js").Status, hasEntered: boolean) => Words | null} */
function wordsFor(status, hasEntered) {
  switch (status.state) {
    case "joining":
      return { title: "Entering the world…" };
    case "loading":
      return { title: "Loading the map…", text: `${Math.round(100 * status.progress)}%` };
    case "waiting":
      return {
        title: hasEntered ? "Reconnecting…" : "Waiting to join…",
        text: status.why.message,
        actions: ["retry", "servers"],
      };
    case "stopped":
      return { ...(STOPS[status.why.code] ?? STOPS[CODES.kicked]), text: status.why.message };
    default:
      return null;
  }
}
