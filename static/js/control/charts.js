// The dashboard's charts: a line for each server, broken where it was down.

import { find, on } from "./dom.js";

/** @typedef {{at: number[], servers: {id: string, players: (number | null)[], tick_p99_ms: (number | null)[]}[]}} History */

const uPlot = /** @type {any} */ (window).uPlot;
const HEIGHT = 170;
const LINES = ["#12998c", "#d9822b", "#7c6fe0", "#d6527c", "#3d8fd6", "#7d9b2e"];
const dark = matchMedia("(prefers-color-scheme: dark)");
const moment = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "2-digit", minute: "2-digit" });
const clock = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const weekday = new Intl.DateTimeFormat(undefined, { weekday: "short" });

class Chart {
  /** @type {any} */
  plot;
  drawnFor = "";

  /**
   * @param {string} selector
   * @param {"players" | "tick_p99_ms"} measure
   * @param {string} unit
   */
  constructor(selector, measure, unit) {
    this.figure = find(selector, HTMLElement);
    this.measure = measure;
    this.unit = unit;
    new ResizeObserver(() => this.plot?.setSize({ width: this.figure.clientWidth, height: HEIGHT })).observe(
      this.figure,
    );
  }

  /** @param {History} history */
  show({ at, servers }) {
    const data = [at, ...servers.map((server) => server[this.measure])];
    const ids = servers.map((server) => server.id);
    if (this.drawnFor !== `${ids} ${dark.matches}`) {
      this.drawnFor = `${ids} ${dark.matches}`;
      this.plot?.destroy();
      this.plot = ids.length ? new uPlot(this.options(ids), data, this.figure) : undefined;
    } else {
      this.plot?.setData(data);
    }
    const values = data
      .slice(1)
      .flat()
      .filter((value) => value !== null);
    find(".muted", HTMLElement, this.figure).textContent = values.length
      ? `peak ${this.words(values.reduce((a, b) => Math.max(a, b)))}`
      : "nothing recorded";
  }

  /** @param {number} value */
  words(value) {
    return `${Number(value.toFixed(value < 1 ? 2 : 1))}${this.unit}`;
  }

  /** @param {string[]} ids */
  options(ids) {
    const axis = {
      stroke: getComputedStyle(find(".muted", HTMLElement, this.figure)).color,
      font: "11px system-ui, sans-serif",
      ticks: { show: false },
      grid: { stroke: "#8882", width: 1 },
    };
    /** @type {(plot: any, low: number, high: number) => number[]} */
    const fromZero = (_plot, _low, high) => [0, Math.max(high * 1.15, this.measure === "players" ? 4 : 1)];
    /** @type {(plot: any, splits: number[], axis: number, space: number, step: number) => string[]} */
    const times = (_plot, splits, _axis, _space, step) =>
      splits.map((at) => (step >= 86400 ? weekday : clock).format(at * 1000));
    /** @type {(plot: any, value: number | null, series: number, index: number | null) => string} */
    const reading = (_plot, value, _series, index) =>
      index === null ? "" : value === null ? "down" : this.words(value);
    /** @type {(plot: any, at: number | null) => string} */
    const when = (_plot, at) => (at === null ? "" : moment.format(at * 1000));
    return {
      width: this.figure.clientWidth,
      height: HEIGHT,
      padding: [8, 16, 0, 0],
      cursor: { y: false, drag: { x: false }, sync: { key: "history" } },
      scales: { y: { range: fromZero } },
      axes: [
        { ...axis, size: 24, space: 64, values: times, grid: { show: false } },
        { ...axis, size: 38, space: 28 },
      ],
      series: [
        { label: "At", value: when },
        ...ids.map((label, i) => {
          const stroke = LINES[i % LINES.length];
          const points = { show: true, size: 5, fill: stroke, filter: isolated };
          return { label, stroke, points, width: 2, fill: `${stroke}1c`, value: reading };
        }),
      ],
    };
  }
}

/**
 * A sample between two gaps makes no line, so it gets a dot.
 * @param {{data: (number | null)[][]}} plot
 * @param {number} series
 */
function isolated({ data }, series) {
  const values = data[series] ?? [];
  return [...values.keys()].filter((i) => values[i] !== null && (values[i - 1] ?? values[i + 1] ?? null) === null);
}

const section = find("#history", HTMLElement);
const charts = [new Chart("#players-chart", "players", ""), new Chart("#tick-chart", "tick_p99_ms", " ms")];
/** @type {History} */
let latest = { at: [], servers: [] };

function draw() {
  for (const chart of charts) chart.show(latest);
}

on(section, "feed", (history) => {
  latest = history;
  draw();
});
dark.addEventListener("change", draw);

const spans = [...section.querySelectorAll("button")];
for (const chosen of spans) {
  chosen.addEventListener("click", () => {
    for (const span of spans) span.ariaPressed = String(span === chosen);
    section.dataset.live = `history:${chosen.value}`;
    document.dispatchEvent(new Event("live:changed"));
  });
}
