/** @import { Player } from "./paint.js" */

import { find } from "../dom.js";

const MAX_LISTED = 60;

/** PlayerList is the names beside the map, which also serve those who cannot point at a dot. */
export class PlayerList {
  list = find("#map-players", HTMLElement);
  /** @type {Map<string, HTMLElement>} */
  rows = new Map();

  /** @param {(id: number) => void} chosen */
  constructor(chosen) {
    this.chosen = chosen;
  }

  /**
   * Rows that stay are left in place, so an update takes neither the focus nor a press.
   * @param {Player[]} sought
   * @param {number} total
   */
  show(sought, total) {
    const rows = new Map(
      sought.slice(0, MAX_LISTED).map((player) => {
        const key = `${player.id} ${player.color} ${player.name}`;
        return [key, this.rows.get(key) ?? this.row(player)];
      }),
    );
    for (const [key, row] of this.rows) if (!rows.has(key)) row.remove();
    this.rows = rows;
    for (const [i, row] of [...rows.values()].entries()) {
      if (this.list.children[i] !== row) this.list.insertBefore(row, this.list.children[i] ?? null);
    }

    const count = sought.length === total ? `${total}` : `${sought.length} of ${total}`;
    const more = sought.length > MAX_LISTED ? `; the first ${MAX_LISTED} are listed` : "";
    find("#map-count", HTMLElement).textContent = `${count} ${total === 1 ? "player" : "players"}${more}`;
  }

  /** @param {Player} player */
  row({ id, name, color }) {
    const row = find("li", HTMLElement, document.importNode(find("#map-player", HTMLTemplateElement).content, true));
    find("bdi", HTMLElement, row).textContent = name;
    for (const part of row.querySelectorAll("[fill]")) part.setAttribute("fill", color);
    row.addEventListener("click", () => this.chosen(id));
    return row;
  }
}
