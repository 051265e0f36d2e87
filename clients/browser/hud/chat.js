import { button, cssColor, element, find } from "./dom.js";

/** @import { Game } from "../game.js" */

const MAX_LINES = 200;

/** The log and the field under it. */
export class Chat {
  #game;
  #log = find("#log", HTMLElement);
  #field = find("#say", HTMLInputElement);
  #channel = find("#channel", HTMLButtonElement);

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    game.session.heard.connect((line) => this.#hear(line));
    game.blocks.changed.connect(() => {
      for (const line of this.#log.querySelectorAll("p")) line.hidden = game.blocks.has(Number(line.dataset.from));
    });
    for (const code of ["Enter", "NumpadEnter"]) game.onKey(code, () => this.#field.focus());

    find("#chat form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.#send();
    });
    this.#field.addEventListener("keydown", ({ key }) => key === "Escape" && this.#field.blur());
    // Taking the focus would put a phone's keyboard away.
    for (const control of document.querySelectorAll("#chat form button")) {
      control.addEventListener("mousedown", (event) => event.preventDefault());
    }
    this.#channel.addEventListener("click", () => {
      this.#channel.value = this.#channel.value === "nearby" ? "world" : "nearby";
      this.#channel.textContent = this.#channel.value;
    });
    new ResizeObserver(() => this.#scroll()).observe(this.#log);
  }

  /**
   * Adds a line from the game itself.
   * @param {string} text
   * @param {string} [kind] a class for the style sheet
   */
  note(text, kind = "info") {
    const line = element("p", "note-line", text);
    line.dataset.kind = kind;
    this.#append(line);
  }

  #send() {
    const { session } = this.#game;
    const text = this.#field.value.trim();
    if (text && !session.visit) return; // What was typed waits for the rejoin.
    if (text) session.net.call("say", text, this.#channel.value);
    this.#field.value = "";
    this.#field.blur();
  }

  /** @param {import("../net/protocol.js").ChatLine} line */
  #hear({ character_id: characterId, from, channel, text }) {
    const { blocks, crowd, players, session, stage } = this.#game;
    if (blocks.has(characterId)) return;
    const name = button(from, () => players.showOne({ characterId, name: from }), "speaker");
    name.tabIndex = -1; // The player list offers the same without a stop for every line.
    const speaker = [...(session.visit?.roster.values() ?? [])].find((person) => person.characterId === characterId);
    if (speaker) name.style.setProperty("--color", cssColor(speaker.color));

    const line = element("p", "", name, " ", element("bdi", "", text));
    if (channel !== "nearby") line.prepend(element("span", "channel", channel), " ");
    line.dataset.from = String(characterId);
    this.#append(line);
    crowd.avatars.get(characterId)?.say(text);
    stage.invalidate("session");
  }

  /** @param {HTMLElement} line */
  #append(line) {
    const log = this.#log;
    const isReadingBack = log.scrollHeight - log.scrollTop - log.clientHeight > 40;
    log.append(line);
    if (log.childElementCount > MAX_LINES) log.firstElementChild?.remove();
    if (!isReadingBack) this.#scroll();
  }

  #scroll() {
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
